"""The Gymnasium environment."""

from __future__ import annotations

import copy
import dataclasses
import inspect
import itertools
import weakref
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from . import _opponents
from ._arguments import checked
from ._arrays import (
    RENDER_MODES,
    check_render_mode,
    identifier,
    mask,
    moves_by_action,
    observe,
    read_action,
    render,
    reward,
)
from ._native import Game, SeatedAgent, State
from .errors import InputError, UnsupportedError
from .games import game as read_game

Observation = NDArray[np.int8]

MAX_DEALS = 1000


class GymEnv(gymnasium.Env[Observation, Any]):
    """`tournoi.gym_env` makes one. `info["action_mask"]` and `action_masks()` give the legal actions.

    An illegal one forfeits, as in a tournament, and sets `info["illegal"]`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    position: State
    """The game so far, secrets included."""
    seat: int
    """The learner's seat in this game."""

    @checked
    def __init__(
        self,
        game: Any,
        opponents: Any = "random",
        seat: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.game = game = read_game(game)
        self.opponents = opponents
        self.metadata = {**self.metadata, "name": f"{identifier(game)}_v0"}
        self._opponents = _opponents.read(opponents, game, seat)
        self.render_mode = check_render_mode(render_mode)
        self.observation_space = spaces.Box(0, 1, game.observation_shape, np.int8)
        self.action_space = spaces.Discrete(game.actions)
        # A spec can be written as JSON if its game is text.
        named = game if game._description() else str(game)
        arguments = {
            "game": named,
            "opponents": opponents,
            "seat": seat,
            "render_mode": render_mode,
        }
        self.spec = EnvSpec(
            f"tournoi/{identifier(game)}-v0", entry_point=f"{__name__}:GymEnv", kwargs=arguments
        )
        self._fixed_seat = seat
        self._legal: dict[int, str] = {}
        self._players: dict[int, SeatedAgent] = {}

    def register(self) -> None:
        """Gives `spec` an id from which `gymnasium.make` makes this environment again."""
        assert self.spec is not None
        arguments, registry = self.spec.kwargs, gymnasium.registry
        is_kept = is_lasting(self.opponents)

        def may_have(name: str) -> bool:
            return name not in registry or (is_kept and is_same(registry[name].kwargs, arguments))

        suffixes = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        names = (f"tournoi/{identifier(self.game)}{suffix}-v0" for suffix in suffixes)
        name = next(filter(may_have, names))
        if name not in registry:
            gymnasium.register(name, self.spec.entry_point, kwargs=arguments)
        if not is_kept:
            # The registry would otherwise keep every model of a self-play loop alive.
            weakref.finalize(self, registry.pop, name, None)
        self.spec = dataclasses.replace(self.spec, id=name)

    def __copy__(self) -> GymEnv:
        """A copy that shared the generator would change this environment's games."""
        return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        """A copy seats its opponents again when it needs them."""
        return {**self.__dict__, "_players": {}}

    @checked
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(MAX_DEALS):
            self._start_game()
            if self._legal:
                return self._observe(), self._info()
        raise UnsupportedError("the opponents end every game before the learner's first move")

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._legal:
            raise InputError("no game is running; call `reset`")
        move = self._legal.get(read_action(action))
        if move is None:
            self._legal = {}
            least, _ = self.game.payoff_range or (0.0, 1.0)
            loss = reward(least, self.game)
            return self._observe(), loss, True, False, self._info(illegal=True)
        if not self._players:
            self._seat_opponents(self.position.moves)
        self._let_opponents_move(self.position.play(move))
        if self.render_mode == "human":
            self.render()
        payoffs = self.position.payoffs
        earned = 0.0 if payoffs is None else reward(payoffs[self.seat - 1], self.game)
        return (
            self._observe(),
            earned,
            payoffs is not None,
            self.position._is_truncated(),
            self._info(),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, as sb3-contrib asks for them."""
        return mask(self.game.actions, self._legal).view(np.bool_)

    def render(self) -> Any:
        if not hasattr(self, "position"):
            raise InputError("no game has begun; call `reset`")
        return render(self.position, self.render_mode)

    def _start_game(self) -> None:
        players = self.game.players
        self.seat = self._fixed_seat or int(self.np_random.integers(players)) + 1
        chance, *self._seeds = self.np_random.integers(2**63, size=players).tolist()
        self._start = self.game.start(chance)
        self._seat_opponents([])
        self._let_opponents_move(self._start)

    def _seat_opponents(self, moves: list[str]) -> None:
        """Asks them for their earlier `moves` again, so that they remember the game."""
        seats = [seat for seat in range(1, self.game.players + 1) if seat != self.seat]
        players = {
            seat: SeatedAgent(self.game, opponent, seed)
            for seat, opponent, seed in zip(seats, self._opponents, self._seeds)
        }
        position = self._start
        for move in moves:
            if position.mover in players:
                players[position.mover].choose(position._movers_view())
            position = position.play(move)
        self._players = players

    def _let_opponents_move(self, position: State) -> None:
        # If an opponent fails, no game is running.
        self._legal = {}
        while (mover := position.mover) is not None and mover != self.seat:
            position = position.play(self._players[mover].choose(position._movers_view()))
        if (payoffs := position.payoffs) is not None:
            for seat, player in self._players.items():
                player.finish(position._seen_by(seat), payoffs)
        self.position = position
        self._legal = moves_by_action(position)

    def _observe(self) -> Observation:
        return observe(self.position._seen_by(self.seat))

    def _info(self, illegal: bool = False) -> dict[str, Any]:
        action_mask = mask(self.game.actions, self._legal)
        return {"seat": self.seat, "action_mask": action_mask, "illegal": illegal}


def is_lasting(opponent: Any) -> bool:
    """Whether an opponent is text or code, and no object that may hold a model."""
    if isinstance(opponent, (list, tuple)):
        return all(map(is_lasting, opponent))
    if inspect.isclass(opponent) or inspect.isfunction(opponent):
        return "<" not in opponent.__qualname__
    return isinstance(opponent, (str, Mapping))


def is_same(one: Any, other: Any) -> bool:
    """Whether two arguments are the same. An agent's own `==` may do anything."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    if isinstance(one, (list, tuple)) and isinstance(other, (list, tuple)):
        return len(one) == len(other) and all(map(is_same, one, other))
    return one is other or (isinstance(one, (str, int, float, Game)) and one == other)
