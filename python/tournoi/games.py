"""Games and their states."""

from __future__ import annotations

import os
import sys
from functools import partial
from typing import Any

from ._arguments import check
from ._game_sources import describe, describe_object, params_of
from ._native import Game, State
from ._user_files import GAME_MODULE
from ._values import inline


def game(source: Any, /, **keys: Any) -> Game:
    """The rules of a game: `game("three-pebbles:players=3")`, or `game("three-pebbles", players=3)`.

    A game may also be a `Rules`, its class or its file, a `pyspiel` game, or a function that makes a
    PettingZoo environment.
    """
    if isinstance(source, Game):
        if not keys:
            return source
        description = source._description()
        source = str(source) if description is None else description.rules
    if not isinstance(source, (str, os.PathLike)):
        return Game._of(describe_object(source, keys))
    text = os.fspath(check("game", source, "file"))
    if not text.lower().endswith(".py"):
        return Game(inline(text, keys))
    table = {"type": "python", "file": text, "class": keys.pop("class", None), "params": keys}
    return Game._of(describe(table))


def _reduce(own: Game) -> tuple[Any, ...]:
    """How a game is pickled."""
    description = own._description()
    if description is None:
        return Game, (str(own),)
    kind = type(description.rules)
    if not kind.__module__.startswith(GAME_MODULE):
        return game, (description.rules,)
    # No other process could import the class.
    keys = {"class": kind.__name__, **params_of(description.rules)}
    return partial(game, sys.modules[kind.__module__].__file__, **keys), ()


def _restore(rules: Game, origin: Any, seed: int, moves: list[str]) -> State:
    """Rebuilds a pickled state from its origin and its moves. Pickles name this function."""
    if origin is None:
        state = rules.start(seed)
    elif isinstance(origin, str):
        state = rules.at(origin, seed)
    else:
        state = rules._read_view(*origin).sample(seed)
    for move in moves:
        state = state.play(move)
    return state
