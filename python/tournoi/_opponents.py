"""The opponents of an environment's learner."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable

from . import _entrants
from ._driver import AgentDriver
from ._native import Game, SeatedAgent
from .errors import InputError


def read(given: Any, game: Game, seat: int | None) -> list[str | Callable[[], AgentDriver]]:
    """An opponent for each of the other seats, as the native code takes it."""
    others = game.players - 1
    agents = list(given) if isinstance(given, (list, tuple)) else [given] * others
    if len(agents) != others:
        raise InputError(f"opponents: give one, or {others}, not {len(agents)}")
    if seat is not None and seat > game.players:
        raise InputError(f"seat: must be from 1 to {game.players}, not {seat}")
    opponents: list[str | Callable[[], AgentDriver]] = []
    for agent in agents:
        entrant = _entrants.read(agent)
        _entrants.check(agent, game)
        opponents.append(entrant if isinstance(entrant, str) else partial(AgentDriver, entrant))
        SeatedAgent(game, opponents[-1], 0)
    return opponents
