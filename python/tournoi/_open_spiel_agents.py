"""OpenSpiel's policies and bots as agents."""

from __future__ import annotations

import sys
import threading
from functools import partial
from typing import Any, Callable

from ._native import Game
from .agents import Agent, Turn
from .errors import InputError

# A policy may ask these of a state. They tell nothing that its player does not know.
PUBLIC = ["current_player", "get_game", "get_type", "num_distinct_actions", "num_players"]
PUBLIC += ["is_chance_node", "is_player_node", "is_simultaneous_node", "is_terminal"]
PRIVATE = ["information_state_string", "information_state_tensor", "observation_string"]
PRIVATE += ["observation_tensor", "legal_actions", "legal_actions_mask"]


def is_of(value: Any, module: str, name: str) -> bool:
    """Whoever has such a value has imported its module already."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_policy(agent: Any) -> bool:
    return is_of(agent, "open_spiel.python.policy", "Policy") or is_of(agent, "pyspiel", "Policy")


def bots_of(agent: Any) -> list[Any]:
    """A bot for all seats, or one for each."""
    bots = list(agent) if isinstance(agent, (list, tuple)) else [agent]
    return bots if all(is_of(bot, "pyspiel", "Bot") for bot in bots) else []


def read(agent: Any) -> Callable[[], Agent] | None:
    if is_policy(agent):
        return partial(PolicyAgent, agent)
    bots = bots_of(agent)
    return partial(BotAgent, [SharedBot(bot) for bot in bots]) if bots else None


def check(agent: Any, game: Game) -> None:
    bots = bots_of(agent)
    if not bots and not is_policy(agent):
        return
    description = game._description()
    if description is None or description.table["type"] != "open-spiel":
        raise InputError("an agent of OpenSpiel's plays only OpenSpiel's games")
    if bots and description.hides:
        raise InputError(
            "OpenSpiel's bots are given the true state, so they play only where nothing is hidden"
        )
    # Such a bot cannot say which seat it was made for, and may crash in another.
    is_for_one_seat = any(type(bot) is sys.modules["pyspiel"].Bot for bot in bots)
    if bots and len(bots) != game.players and (len(bots) > 1 or is_for_one_seat):
        raise InputError(f"give a list of {game.players} bots, one made for each seat")


class InformationState:
    """Stands for a state, and answers only what one player may know."""

    def __init__(self, state: Any, player: int) -> None:
        self.__state, self.__player = state, player

    def __getattr__(self, name: str) -> Any:
        if name not in PUBLIC + PRIVATE:
            raise AttributeError(f"a policy gets only its information state, which has no `{name}`")
        method = getattr(self.__state, name)

        def ask(player: int | None = None) -> Any:
            if player not in (None, self.__player):
                raise PermissionError("a policy gets only its own information state")
            return method() if name in PUBLIC else method(self.__player)

        return ask


class PolicyAgent(Agent):
    def __init__(self, policy: Any) -> None:
        self.source = policy

    def choose(self, turn: Turn) -> str:
        weights = self.policy(turn)
        return turn.rng.choices(list(weights), list(weights.values()))[0]

    def policy(self, turn: Turn) -> dict[str, float]:
        view = turn._native_view()._original()
        state, player = self.state_of(view.node), view.player
        if type(self.source).__module__.startswith("pyspiel"):
            weights = dict(self.source.get_state_policy(state, player))
        else:
            state = InformationState(state, player) if view.rules.hides else state.clone()
            arguments = [state, player] if state.is_simultaneous_node() else [state]
            weights = self.source.action_probabilities(*arguments)
        return {move: weights.get(action, 0.0) for move, action in view.node.actions.items()}

    def state_of(self, node: Any) -> Any:
        """The state in the policy's own game, which `convert_to_turn_based` may have made."""
        game: Any = getattr(self.source, "game", None)
        is_converted = game and game.get_type().short_name == "turn_based_simultaneous_game"
        if not is_converted or str(game) == str(node.state.get_game()):
            return node.state
        state = game.new_initial_state()
        steps = [(step.player, step.action) for step in node.state.full_history()]
        for player, action in [*steps, *enumerate(node.chosen)]:
            if player == state.current_player():
                state.apply_action(action)
        return state


class SharedBot:
    """A bot cannot be copied, so every agent that plays it takes its turn with the same one."""

    def __init__(self, bot: Any) -> None:
        self.bot = bot
        self.lock = threading.Lock()
        self.state: Any = None

    def step(self, state: Any) -> int:
        history = state.history()
        with self.lock:
            if hasattr(self.bot, "_player_id"):
                self.bot._player_id = state.current_player()
            known = None if self.state is None else self.state.history()
            if known is None or history[: len(known)] != known:
                self.bot.restart()
                self.state, known = state.get_game().new_initial_state(), []
            for action in history[len(known) :]:
                self.bot.inform_action(self.state, self.state.current_player(), action)
                self.state.apply_action(action)
            # If the bot fails, the next step starts it afresh.
            self.state = None
            action = int(self.bot.step(state.clone()))
            if action in state.legal_actions():
                self.state = state.child(action)
            return action


class BotAgent(Agent):
    def __init__(self, bots: list[SharedBot]) -> None:
        self.bots = bots

    def choose(self, turn: Turn) -> str:
        node = turn._native_view()._original().node
        action = self.bots[node.player % len(self.bots)].step(node.state)
        moves: dict[int, str] = {own: move for move, own in node.actions.items()}
        return moves.get(action, f"action {action}")
