"""OpenSpiel's games as rules. Simultaneous moves become secret turns."""

from __future__ import annotations

import contextlib
import importlib
import os
from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from ._descriptions import Adapter, WrongKey
from ._extras import require
from ._native import Chance

require("pyspiel")
import pyspiel

Kind = pyspiel.GameType

# The names of this game's moves say whether they give check, which the mover cannot see.
NAMES_TELL_SECRETS = ["dark_chess"]
# This game's `resample_from_infostate` may take minutes.
SAMPLES_TOO_SLOWLY = ["bridge"]
STATES_TO_PROBE = 40


class Node(NamedTuple):
    state: pyspiel.State
    chosen: tuple[int, ...]
    """The actions of the seats that have had their turn at a simultaneous move."""
    player: int | None
    """The player to move, who counts from 0 in OpenSpiel."""
    actions: dict[str, int]


class Knowledge(dict[str, Any]):
    """A view. An agent gets a copy of its items, and never its attributes."""

    rules: OpenSpiel
    player: int
    node: Node

    def __reduce__(self) -> tuple[Any, ...]:
        """A bot gets a state that fits the view, and not the true one."""
        rules = self.rules
        history = rules.sample(self, Chance(0)).state.history() if rules.can_sample() else None
        return restore_knowledge, (rules, dict(self), self.player, history)


def restore_knowledge(
    rules: OpenSpiel, items: dict[str, Any], player: int, history: list[int] | None
) -> Knowledge:
    view = Knowledge(items)
    view.rules, view.player = rules, player
    if history is not None:
        view.node = Node(replay(rules.game, history), (), None, {})
    return view


def replay(game: pyspiel.Game, history: list[int]) -> pyspiel.State:
    state, actions = game.new_initial_state(), iter(history)
    for action in actions:
        if state.is_simultaneous_node():
            state.apply_actions([action, *(next(actions) for _ in range(game.num_players() - 1))])
        else:
            state.apply_action(action)
    return state


def load(name: str) -> pyspiel.Game:
    if "python_" in name:
        importlib.import_module("open_spiel.python.games")
    short_name = name.partition("(")[0]
    if short_name not in pyspiel.registered_names():
        raise WrongKey("name", f"OpenSpiel has no game `{short_name}`")
    try:
        with without_stderr():
            return pyspiel.load_game(name)
    except Exception as error:  # noqa: BLE001
        raise WrongKey("name", f"OpenSpiel cannot load it: {error}") from None


@contextlib.contextmanager
def without_stderr() -> Iterator[None]:
    """OpenSpiel prints each error besides raising it."""
    with open(os.devnull, "wb") as nowhere, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)


class OpenSpiel(Adapter):
    def __init__(self, game: pyspiel.Game) -> None:
        self.game, self.kind = game, game.get_type()
        kind, name = self.kind, str(game).removesuffix("()")
        if kind.dynamics == Kind.Dynamics.MEAN_FIELD:
            raise WrongKey("name", f"`{name}` is a mean-field game, which has no seats")
        if kind.chance_mode == Kind.ChanceMode.SAMPLED_STOCHASTIC:
            why = "draws its own chance, so its games could be neither seeded nor replayed"
            raise WrongKey("name", f"`{name}` {why}")
        self.table = {"type": "open-spiel", "name": name}
        self.help = kind.long_name
        self.players = game.num_players()
        self.has_chance = kind.chance_mode != Kind.ChanceMode.DETERMINISTIC
        self.payoff_range = game.min_utility(), game.max_utility()
        if kind.utility in (Kind.Utility.ZERO_SUM, Kind.Utility.CONSTANT_SUM):
            self.payoff_sum = game.utility_sum()
        self.history_is_public = kind.information != Kind.Information.IMPERFECT_INFORMATION
        self.hides = not self.history_is_public or kind.dynamics == Kind.Dynamics.SIMULTANEOUS
        self.tells_secret_moves = self.history_is_public
        self.names_moves = not any(other in name for other in NAMES_TELL_SECRETS)

    def start(self, chance: Chance) -> Node:
        return self.advance(self.game.new_initial_state(), (), chance)

    def mover(self, node: Node) -> int | None:
        return None if node.player is None else node.player + 1

    def legal(self, node: Node) -> list[str]:
        return list(node.actions)

    def play(self, node: Node, move: str, chance: Chance) -> Node:
        if node.state.is_simultaneous_node():
            return self.advance(node.state.clone(), (*node.chosen, node.actions[move]), chance)
        return self.advance(node.state.child(node.actions[move]), (), chance)

    def payoffs(self, node: Node) -> list[float]:
        return list(node.state.returns())

    def advance(self, state: pyspiel.State, chosen: tuple[int, ...], chance: Chance) -> Node:
        """Changes `state` until a player has a choice, or the game is over."""
        while not state.is_terminal():
            player = state.current_player()
            if player >= 0:
                return Node(state, (), player, self.actions_of(state, player))
            if player == pyspiel.PlayerId.CHANCE:
                outcomes, weights = zip(*state.chance_outcomes())
                state.apply_action(outcomes[chance.weighted(weights)])
            elif len(chosen) == self.players:
                state.apply_actions(list(chosen))
                chosen = ()
            elif actions := self.actions_of(state, len(chosen)):
                return Node(state, chosen, len(chosen), actions)
            else:
                # The action of a player who has none is ignored.
                chosen = (*chosen, 0)
        return Node(state, (), None, {})

    def actions_of(self, state: pyspiel.State, player: int) -> dict[str, int]:
        actions = state.legal_actions(player)
        if self.names_moves:
            names = {" ".join(state.action_to_string(player, own).split()): own for own in actions}
            if len(names) == len(actions) and "" not in names:
                return names
        return {str(action): action for action in actions}

    def view(self, node: Node, seat: int) -> Knowledge:
        state, player = node.state, seat - 1
        view = Knowledge(information_state=None, observation=None)
        view.rules, view.player, view.node = self, player, node
        if self.kind.provides_information_state_string:
            view["information_state"] = state.information_state_string(player)
        elif self.history_is_public:
            view["information_state"] = state.history_str()
        if self.kind.provides_observation_string:
            view["observation"] = state.observation_string(player)
        view["actions"] = list(node.actions.values()) if player == node.player else []
        return view

    def secret(self, node: Node) -> bool:
        """At a simultaneous move, all turns but the last are secret."""
        return bool(node.state.is_simultaneous_node()) and node.player != self.players - 1

    def draw(self, view: Knowledge) -> str:
        if self.history_is_public:
            return str(view.node.state).rstrip()
        return str(view["information_state"] or view["observation"] or "").rstrip()

    def sample(self, view: Knowledge, rng: Chance) -> Node:
        state = view.node.state
        if not self.history_is_public:
            state = state.resample_from_infostate(view.player, Random(rng._seed()).random)
        earlier = range(view.player if state.is_simultaneous_node() else 0)
        chosen = tuple(rng.pick(state.legal_actions(player) or [0]) for player in earlier)
        return self.advance(state, chosen, rng)

    def can_sample(self) -> bool:
        return self.history_is_public or self.resamples_blindly

    @cached_property
    def resamples_blindly(self) -> bool:
        """Whether the game draws states that fit a view, and owe nothing else to the true state.
        Some of OpenSpiel's games keep the true secrets, or a part of them."""
        if self.kind.short_name in SAMPLES_TOO_SLOWLY:
            return False
        chance, varies = Chance(0), False
        node = self.start(chance)
        for _ in range(STATES_TO_PROBE):
            if node.player is None:
                node = self.start(chance)
                continue
            view = self.view(node, node.player + 1)
            try:
                with without_stderr():
                    other = self.sample(view, chance)
                    others_view = self.view(other, node.player + 1)
                    drawn = [self.sample(own, Chance(1)).state for own in [view, others_view]]
            except (pyspiel.SpielError, NotImplementedError):
                return False
            if others_view != view or drawn[0].history() != drawn[1].history():
                return False
            varies = varies or other.state.history() != node.state.history()
            node = self.play(node, chance.pick(self.legal(node)), chance)
        return varies
