"""Views and results as the environments give them."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import brief
from ._native import Game, State, View
from .errors import InputError

RENDER_MODES = ["ansi", "human"]


def identifier(game: Game) -> str:
    """The game's name without its keys, in letters that suit a file or a variable."""
    name = re.sub(r"[^a-z0-9]+", "_", re.split("[:(]", str(game))[0].lower()).strip("_")
    return name if name[:1].isalpha() else f"game_{name}"


def read_action(action: Any) -> int:
    try:
        if int(action) == action:
            return int(action)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"an action is a whole number, not {brief(action)}")


def observe(view: View) -> NDArray[np.int8]:
    return np.frombuffer(view.observe(), np.int8).reshape(view.game.observation_shape)


def moves_by_action(state: State) -> dict[int, str]:
    if state.mover is None:
        return {}
    return dict(zip(state._movers_view().actions(), state.legal))


def mask(actions: int, legal: dict[int, str]) -> NDArray[np.int8]:
    cells = bytearray(actions)
    for action in legal:
        cells[action] = 1
    return np.frombuffer(cells, np.int8)


def reward(payoff: Any, game: Game) -> Any:
    """A payoff in the game's own units. Of shares, a win gives 1, and all rewards add up to 0."""
    if game.payoff_range is not None:
        return payoff
    return (payoff * game.players - 1) / (game.players - 1)


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(f"render_mode: expected one of {RENDER_MODES}, not {mode!r}")
    return mode


def render(state: State, mode: str | None) -> str | None:
    if mode != "human":
        return str(state)
    print(state)
    return None
