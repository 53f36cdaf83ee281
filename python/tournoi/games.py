"""Games and their states."""

from __future__ import annotations

from typing import Any

from ._native import Game, State
from ._values import inline


def game(name: str | Game, /, **keys: Any) -> Game:
    """The rules of a game: `game("three-pebbles:players=3")`, or `game("three-pebbles", players=3)`."""
    if isinstance(name, Game) and not keys:
        return name
    return Game(inline(str(name), keys))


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
