"""Drives one agent through a series, whether in this process or as a bot."""

from __future__ import annotations

import logging
import threading
from random import Random
from typing import Any, Callable

from ._native import View
from ._user_files import users_traceback
from .agents import Agent, Briefing, Turn
from .errors import GameError

MAX_QUOTE = 40
MAX_TRACEBACK = 2000


class Forfeit(Exception):
    """An agent lost by a fault. The message's first line is the cause, and the rest the
    traceback."""


def quote(value: object) -> str:
    text = " ".join(str(value).replace("`", "'").split())
    return f"`{text}`" if len(text) <= MAX_QUOTE else f"`{text[:MAX_QUOTE]}…`"


def forfeit_for(error: BaseException) -> BaseException:
    if isinstance(error, (KeyboardInterrupt, GameError)):
        return error
    cause = f"raised {type(error).__name__}: {quote(error)}"
    return Forfeit(f"{cause}\n{users_traceback(error)[-MAX_TRACEBACK:]}")


class AgentDriver:
    def __init__(self, make: Callable[[], Agent], threads: set[int] | None = None) -> None:
        if threads is not None:
            threads.add(threading.get_ident())
        self.make = make
        self.agent = Agent()
        self.label: str | None = None

    def begin(self, seat: int, game: int, games: int, ids: list[int], seed: int) -> None:
        self.rng = Random(seed)
        try:
            if self.label is None:
                self.agent = self.make()
                self.label = f"seed-{seed}-player-{ids[seat - 1]}"
            self.agent.begin(Briefing(seat, game, games, tuple(ids)))
        except BaseException as error:  # noqa: BLE001
            raise forfeit_for(error) from None

    def choose(
        self,
        seat: int,
        legal: list[str],
        source: View | Callable[[], View],
        view: dict[str, Any] | None = None,
        time_left_ms: int | None = None,
    ) -> int:
        """The move's place in `legal`. The agent gets a copy of the list, which it may reorder."""
        try:
            turn = Turn(seat, legal[:], self.rng, source, view, time_left_ms)
            move = str(self.agent.choose(turn))
        except BaseException as error:  # noqa: BLE001
            raise forfeit_for(error) from None
        try:
            return legal.index(move)
        except ValueError:
            hint = ": `choose` must return a move" if move == "None" else ""
            raise Forfeit(f"played the illegal move {quote(move)}{hint}") from None

    def policy(self, seat: int, legal: list[str], source: View) -> list[float] | None:
        try:
            weights = self.agent.policy(Turn(seat, legal[:], self.rng, source))
            if weights is None:
                return None
            by_move = {str(move): float(weight) for move, weight in weights.items()}
        except GameError:
            raise
        except Exception:
            logging.getLogger("tournoi").exception("`policy` failed, so the agent is watched")
            return None
        return [by_move.get(move, 0.0) for move in legal]

    def finish(self, view: View | dict[str, Any] | None, payoffs: list[float]) -> None:
        try:
            if view is not None and type(self.agent).see_end is not Agent.see_end:
                self.agent.see_end(view.to_dict() if isinstance(view, View) else view)
            self.agent.finish(payoffs)
        except GameError:
            raise
        except Exception:
            logging.getLogger("tournoi").exception(
                "an agent failed after a game; the result stands"
            )

    def end_series(self) -> None:
        label, self.label = self.label, None
        if label is not None:
            self.agent.end_series(label)
