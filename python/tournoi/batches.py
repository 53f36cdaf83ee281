"""Thousands of games in one call."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _opponents
from ._arrays import reward
from ._seeds import Seeds
from .errors import InputError


class Step(NamedTuple):
    """Each array has a row for each game. A game that has ended shows the next one's start."""

    observations: NDArray[np.int8]
    """Each game as its mover sees it."""
    masks: NDArray[np.int8]
    """1 for each of the mover's legal actions."""
    movers: NDArray[np.int64]
    """The seat that is to move, from 1."""
    rewards: NDArray[np.float32]
    """0 unless the last step ended the game. Without opponents, it has a column for each seat."""
    done: NDArray[np.bool_]
    """Whether the last step ended the game."""
    truncated: NDArray[np.bool_]
    """Whether it was a limit that ended the game, which no observation shows."""


class Batch:
    """Games that each take one of your moves at a time. `tournoi.batch` makes one."""

    _has_failed: bool

    def __init__(
        self,
        game: _native.Game,
        games: int,
        opponents: Any = None,
        seat: int | None = None,
        seed: int | None = None,
    ) -> None:
        if opponents is None and seat is not None:
            raise InputError("seat: without `opponents`, you move for every seat")
        self.game = game
        self.games = games
        self._opponents = [] if opponents is None else _opponents.read(opponents, game, seat)
        self._seat = seat
        self._seeds = Seeds(seed)
        self._start(self._seeds.draw())

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game afresh."""
        if seed is not None:
            self._seeds = Seeds(seed)
        self._start(self._seeds.draw())
        return self._show(np.zeros((self.games, self.game.players), np.float32))

    def step(self, actions: ArrayLike) -> Step:
        """Makes one move in each game, and lets any opponents answer. If any move is illegal, none
        is made."""
        try:
            numbers = np.asarray(actions)
        except ValueError:
            numbers = np.empty(0)
        if numbers.ndim != 1 or numbers.dtype.kind not in "iu":
            raise InputError("actions: give a whole number for each game")
        if self._has_failed:
            raise InputError("the last step was left half done; call `reset`")
        try:
            payoffs = self._batch.step(numbers.astype(np.int64, copy=False).tobytes())
        except BaseException as error:
            self._has_failed = bool(self._opponents) and not isinstance(error, InputError)
            raise
        return self._show(np.frombuffer(payoffs, np.float32).reshape(self.games, -1))

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, drawn uniformly at random."""
        return np.frombuffer(self._batch.random_actions(), np.int64)

    def __getstate__(self) -> dict[str, Any]:
        return {
            **self.__dict__,
            "_batch": self._batch.snapshot(),
            "_seeds": copy.deepcopy(self._seeds),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._start(0, state["_batch"])
        self._has_failed = state["_has_failed"]

    def _start(self, seed: int, snapshot: str | None = None) -> None:
        self._batch = _native.Batch(
            self.game, self.games, self._opponents, self._seat, seed, snapshot
        )
        self._movers = np.frombuffer(self._batch.movers(), np.int64)
        self._has_failed = False

    def _show(self, payoffs: NDArray[np.float32]) -> Step:
        done = np.frombuffer(self._batch.ended(), np.bool_)
        rewards = np.zeros_like(payoffs)
        ended = np.flatnonzero(done)
        rewards[ended] = reward(payoffs[ended], self.game)
        if self._opponents:
            rewards = rewards[np.arange(self.games), self._movers]
        self._movers = np.frombuffer(self._batch.movers(), np.int64)
        observations = np.frombuffer(self._batch.observations(), np.int8)
        return Step(
            observations.reshape(self.games, *self.game.observation_shape),
            np.frombuffer(self._batch.masks(), np.int8).reshape(self.games, -1),
            self._movers + 1,
            rewards,
            done,
            np.frombuffer(self._batch.truncated(), np.bool_),
        )
