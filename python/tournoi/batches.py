"""Thousands of games in one call."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import reward
from ._configs import check_whole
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
    """The rewards, with a column for each seat; 0 unless the last move ended the game."""
    done: NDArray[np.bool_]
    """Whether the last move ended the game."""


class Batch:
    """Games that each take one move at a time, from whoever is to move. `tournoi.batch` makes one."""

    def __init__(self, game: _native.Game, games: int, seed: int | None = None) -> None:
        check_whole("games", games, 1, 2**32)
        self.game = game
        self.games = games
        self._seeds = Seeds(seed)
        self._batch = _native.Batch(game, games, self._seeds.draw())

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game afresh."""
        if seed is not None:
            self._seeds = Seeds(seed)
        self._batch = _native.Batch(self.game, self.games, self._seeds.draw())
        return self._show(np.zeros((self.games, self.game.players), np.float32))

    def step(self, actions: ArrayLike) -> Step:
        """Makes one move in each game. If any is illegal, none is made."""
        numbers = np.asarray(actions)
        if numbers.ndim != 1 or numbers.dtype.kind not in "iu":
            raise InputError("actions: give a whole number for each game")
        payoffs = self._batch.step(numbers.astype(np.int64, copy=False).tobytes())
        return self._show(np.frombuffer(payoffs, np.float32).reshape(self.games, -1))

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, drawn uniformly at random."""
        return np.frombuffer(self._batch.random_actions(), np.int64)

    def _show(self, payoffs: NDArray[np.float32]) -> Step:
        done = np.frombuffer(self._batch.ended(), np.bool_)
        rewards = np.zeros_like(payoffs)
        ended = np.flatnonzero(done)
        rewards[ended] = reward(payoffs[ended], self.game)
        observations = np.frombuffer(self._batch.observations(), np.int8)
        return Step(
            observations.reshape(self.games, *self.game.observation_shape),
            np.frombuffer(self._batch.masks(), np.int8).reshape(self.games, -1),
            np.frombuffer(self._batch.movers(), np.int64) + 1,
            rewards,
            done,
        )
