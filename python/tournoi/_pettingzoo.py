"""PettingZoo's turn-based environments as rules.

An environment cannot be copied, so a state is a seed and the actions so far. Each thread keeps one
environment, and plays the actions again if it is asked about another state.
"""

from __future__ import annotations

import copy
import importlib
import math
import re
import threading
from collections import defaultdict
from functools import partial
from types import SimpleNamespace
from typing import Any, Callable, NamedTuple

from . import _checksums
from ._descriptions import Adapter, WrongKey
from ._extras import require
from ._native import Chance
from ._user_files import users_traceback
from ._values import storable
from .errors import InputError

GAMES_TO_PROBE = 20
MOVES_TO_PROBE = 2000
# Better play may be paid more than random play ever was.
RANGE_MARGIN = 4


class Node(NamedTuple):
    seed: int
    earlier: Node | None
    action: int | None
    mover: int | None
    legal: list[str]
    rewards: list[float]


def find(name: str) -> Callable[..., Any]:
    """The function that makes one of PettingZoo's own environments."""
    require("pettingzoo", "numpy")
    name = name.removeprefix("pettingzoo.").replace("/", ".")
    if not re.fullmatch(r"[a-z]+\.[a-z0-9_]+_v[0-9]+", name):
        raise WrongKey("name", f"`{name}` is not a name such as `classic.connect_four_v3`")
    try:
        make: Callable[..., Any] = importlib.import_module(f"pettingzoo.{name}").env
    except (ImportError, AttributeError) as error:
        raise WrongKey("name", f"PettingZoo cannot load `{name}`: {error}") from None
    return make


def own_name(make: Any, env: Any) -> str | None:
    """The name that `find` takes, if the function is PettingZoo's own."""
    family = getattr(make, "__module__", "").removeprefix("pettingzoo.").partition(".")[0]
    name = f"{family}.{env.metadata.get('name')}"
    try:
        return name if find(name) is make else None
    except InputError:
        return None


class PettingZoo(Adapter):
    def __init__(
        self,
        make: Callable[..., Any],
        payoff_range: tuple[float, float] | None = None,
        payoff_sum: float | None = None,
        **params: Any,
    ) -> None:
        if isinstance(make, partial) and not make.args:
            params = {**make.keywords, **params}
            make = make.func
        self.make = partial(make, **params)
        self.by_thread: dict[int, SimpleNamespace] = defaultdict(SimpleNamespace)
        env = self.local.env = self.first_env()
        self.agents = list(env.possible_agents)
        self.players = len(self.agents)
        name = own_name(make, env)
        self.help = name or str(env.metadata.get("name", type(env.unwrapped).__name__))
        # In the classic games every move is seen, but for rock-paper-scissors.
        self.tells_secret_moves = bool(name and name.startswith("classic.") and "rps" not in name)
        self.payoff_range, self.payoff_sum = payoff_range, payoff_sum
        self.has_inferred_payoffs = payoff_range is None
        if payoff_range is None:
            self.infer_payoffs()
        self.table = {"type": "pettingzoo", "name": self.help, "params": storable(params)}
        # A config gives back floats, whatever it was given.
        self.table["payoff_range"] = [float(end) for end in self.payoff_range or ()]
        self.table["payoff_sum"] = None if self.payoff_sum is None else float(self.payoff_sum)
        self.code = "" if name else _checksums.of_source(env.unwrapped)

    @property
    def local(self) -> SimpleNamespace:
        """A `threading.local` would be emptied after each call from a native thread."""
        return self.by_thread[threading.get_ident()]

    def first_env(self) -> Any:
        name = getattr(self.make.func, "__name__", "the function")
        try:
            env = self.make()
        except Exception as error:  # noqa: BLE001
            why = f"{name} did not make a PettingZoo environment\n{users_traceback(error)}"
            raise WrongKey("params", why) from None
        if not hasattr(env, "agent_iter"):
            raise InputError(f"{name} gave {env!r}, not a turn-based environment of PettingZoo")
        for agent in env.possible_agents:
            if type(env.action_space(agent)).__name__ != "Discrete":
                raise InputError(f"the actions of {agent} are not `Discrete`, so they are no moves")
        return env

    def infer_payoffs(self) -> None:
        """An environment does not declare its rewards, so random games must show them."""
        chance, moves = Chance(0), 0
        results: list[list[float]] = []
        while len(results) < GAMES_TO_PROBE and moves < MOVES_TO_PROBE:
            node = self.start(chance)
            while node.mover is not None and moves < MOVES_TO_PROBE:
                node, moves = self.play(node, chance.pick(node.legal), chance), moves + 1
            results.append(node.rewards)
        largest = math.ceil(max(abs(reward) for rewards in results for reward in rewards))
        if self.payoff_sum is None and all(abs(sum(rewards)) < 1e-9 for rewards in results):
            self.payoff_sum = 0
        high = 1 if largest <= 1 and self.payoff_sum == 0 else RANGE_MARGIN * max(largest, 1)
        self.payoff_range = -high, high

    def start(self, chance: Chance) -> Node:
        return self.step(chance._seed(), None, None)

    def mover(self, node: Node) -> int | None:
        return node.mover

    def legal(self, node: Node) -> list[str]:
        return node.legal

    def play(self, node: Node, move: str, chance: Chance) -> Node:
        self.env_at(node)
        return self.step(node.seed, node, int(move))

    def payoffs(self, node: Node) -> list[float]:
        if self.has_inferred_payoffs and self.payoff_range:
            is_too_large = max(map(abs, node.rewards)) > self.payoff_range[1]
            if is_too_large or (self.payoff_sum == 0 and abs(sum(node.rewards)) > 1e-6):
                raise ValueError(
                    f"random games did not show rewards such as {node.rewards}; set the game's key"
                    " `payoff_range`, and `payoff_sum` if their sum is constant"
                )
        return node.rewards

    def view(self, node: Node, seat: int) -> dict[str, Any]:
        seen = self.env_at(node).observe(self.agents[seat - 1])
        is_masked = isinstance(seen, dict) and "observation" in seen
        return {"observation": copy.deepcopy(seen["observation"] if is_masked else seen)}

    def secret(self, node: Node) -> bool:
        return False

    def env_at(self, node: Node) -> Any:
        if getattr(self.local, "node", None) is not node:
            way = [node]
            while way[-1].earlier is not None:
                way.append(way[-1].earlier)
            for step in reversed(way):
                self.step(step.seed, step.earlier, step.action)
            self.local.node = node
        return self.local.env

    def step(self, seed: int, earlier: Node | None, action: int | None) -> Node:
        """Takes this thread's environment on from `earlier`, or else resets it."""
        if not hasattr(self.local, "env"):
            self.local.env = self.make()
        env, self.local.node = self.local.env, None
        if earlier is None:
            env.reset(seed=seed)
            rewards = [0.0] * self.players
        else:
            env.step(action)
            earned = [float(env.rewards.get(agent, 0)) for agent in self.agents]
            rewards = [before + now for before, now in zip(earlier.rewards, earned)]

        def is_done(agent: Any) -> bool:
            return bool(env.terminations[agent] or env.truncations[agent])

        mover, legal = None, []
        if not all(map(is_done, env.agents)):
            while is_done(env.agent_selection):
                env.step(None)
            mover, legal = self.agents.index(env.agent_selection) + 1, legal_moves(env)
        node = self.local.node = Node(seed, earlier, action, mover, legal, rewards)
        return node


def legal_moves(env: Any) -> list[str]:
    agent = env.agent_selection
    seen, space = env.observe(agent), env.action_space(agent)
    holder = seen if isinstance(seen, dict) and "action_mask" in seen else env.infos[agent]
    mask = holder.get("action_mask", [True] * int(space.n))
    return [str(action) for action, is_legal in enumerate(mask, int(space.start)) if is_legal]
