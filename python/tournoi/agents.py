"""Agents as classes."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any, Callable, NamedTuple

from ._arguments import brief, check, checked
from ._extras import require
from ._native import Game, SeatedAgent, State, View
from .errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Briefing(NamedTuple):
    """All that an agent is told before a game."""

    seat: int
    game: int
    """The game's place in the series, from 1."""
    games: int
    """The length of the series."""
    ids: tuple[int, ...]
    """Who is at each seat. A player keeps its id through the series."""


class Turn:
    """All that an agent is told when it must move. The true state is out of its reach."""

    __slots__ = ("_dict", "_source", "legal", "rng", "seat", "time_left_ms")

    seat: int
    """The agent's seat, from 1."""
    legal: list[str]
    """The moves to choose from; never empty."""
    rng: Random
    """This seat's generator for this game. Take all randomness from it, and runs repeat."""
    time_left_ms: int | None
    """The time left, as a bot would be told it. Inside `tournoi.run` a class has no clock."""

    def __init__(
        self,
        seat: int,
        legal: list[str],
        rng: Random,
        source: View | Callable[[], View],
        view: dict[str, Any] | None = None,
        time_left_ms: int | None = None,
    ) -> None:
        self.seat = seat
        self.legal = legal
        self.rng = rng
        self.time_left_ms = time_left_ms
        self._source = source
        self._dict = view

    @classmethod
    @checked
    def at(cls, state: State, seed: int | None = None) -> Turn:
        """The mover's turn in a state, to try an agent with."""
        if not isinstance(state, State):
            raise InputError(f"state: must be a `State`, not {brief(state)}")
        view = state._movers_view()
        return cls(state.mover or 0, state.legal, Random(seed), view)

    @property
    def view(self) -> dict[str, Any]:
        """What this seat knows."""
        if self._dict is None:
            self._dict = self._native_view().to_dict()
        return self._dict

    @property
    def game(self) -> Game:
        """The rules."""
        return self._native_view().game

    @property
    def decision(self) -> str:
        """Which of `game.decisions` this is."""
        return self._native_view().decision()

    def features(self, extra: bool = False) -> list[list[int]]:
        """Rows of `game.feature_names`: one for each legal move where moves are rated, as at
        Bobail, and else one for the view. With `extra`, each ends in `game.extra_feature_names`."""
        view = self._native_view()
        return (
            [row + view.extra_features() for row in view.features()] if extra else view.features()
        )

    def sample(self) -> State:
        """A state that fits the view, to look ahead from. What is hidden is drawn at random."""
        return self._native_view().sample(self.rng.getrandbits(64))

    def ask(self, agent: str) -> str:
        """The move of a bundled agent, written as `mcts:playouts=5000`."""
        view = self._native_view()
        return SeatedAgent(
            view.game, check("agent", agent, "text"), self.rng.getrandbits(64)
        ).choose(view)

    def observation(self) -> NDArray[np.int8]:
        """The view as the environments show it."""
        require("numpy")
        from ._arrays import observe

        return observe(self._native_view())

    def actions(self) -> list[int]:
        """The environments' action for each legal move, in the order that `legal` came in."""
        return self._native_view().actions()

    def _native_view(self) -> View:
        if not isinstance(self._source, View):
            self._source = self._source()
        return self._source


class Agent:
    """A player. Define `choose`; the other methods are optional.

    Each seat gets a new instance for each game, or with `match.series` for each series. An exception
    in `choose` or `begin` forfeits that game.

    Before a stored run goes on, the agent plays its games again to show that it has not changed. One
    whose moves do not follow from `turn.rng` states a `version` instead: a number or a text.
    """

    def choose(self, turn: Turn) -> str:
        """Returns one of `turn.legal`."""
        raise NotImplementedError(f"{type(self).__name__} must define `choose`")

    def policy(self, turn: Turn) -> Mapping[str, float] | None:
        """Each move's weight, if `choose` draws by such weights and they depend on the view alone.
        `tournoi.grade` is then exact instead of sampled."""
        return None

    def begin(self, briefing: Briefing) -> None:
        """Tells the agent of a game, just before its first move there."""

    def see_end(self, view: dict[str, Any]) -> None:
        """Shows the agent its view of the game's end, just before `finish`."""

    def finish(self, payoffs: list[float]) -> None:
        """Tells the agent what each seat was paid."""

    def end_series(self, label: str) -> None:
        """Lets the agent save what it has learnt. The label is this series' own, and suits a file
        name."""
