"""A game to start from. Change it, and `tournoi check game.toml` looks for mistakes.

tournoi run game.toml
tournoi play game/connect_four.py
tournoi solve game/connect_four.py columns=4 rows=4
"""

from __future__ import annotations

from typing import NamedTuple

import tournoi

DISCS = {1: "X", 2: "O"}
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


# A state may be any value, but no method may change one. Tuples and strings cannot be changed.
class State(NamedTuple):
    columns: tuple[str, ...]
    """The discs of each column, from the bottom up."""
    seat: int
    """The seat whose turn it is. Seats count from 1."""
    winner: int | None


class ConnectFour(tournoi.Rules):
    """Drop discs into the columns in turn. The first to have four in a line wins."""

    players = 2
    # Without dice or cards, a search can prove who wins.
    has_chance = False

    # The arguments are the game's keys: a config sets them under `params`, and can sweep them.
    def __init__(self, columns: int = 7, rows: int = 6) -> None:
        self.width = columns
        self.height = rows
        self.actions = [str(number) for number in range(1, columns + 1)]

    # All luck comes from `chance`, as in `chance.below(6)` or `chance.shuffle(cards)`.
    def start(self, chance: tournoi.Chance) -> State:
        return State(("",) * self.width, 1, None)

    def mover(self, state: State) -> int | None:
        is_full = len(min(state.columns, key=len)) == self.height
        return None if state.winner or is_full else state.seat

    # A move is a string, which people type and bots send.
    def legal(self, state: State) -> list[str]:
        columns = zip(self.actions, state.columns)
        return [move for move, column in columns if len(column) < self.height]

    def play(self, state: State, move: str, chance: tournoi.Chance) -> State:
        columns = list(state.columns)
        place = int(move) - 1
        columns[place] += DISCS[state.seat]
        winner = state.seat if has_four(columns, place) else None
        return State(tuple(columns), 3 - state.seat, winner)

    # Payoffs are shares that add up to 1. For chips or points, set `payoff_range`.
    def payoffs(self, state: State) -> list[float]:
        if state.winner is None:
            return [0.5, 0.5]
        return [1, 0] if state.winner == 1 else [0, 1]

    # The five methods above are all that a game needs. To hide cards, add `view` and `sample`.

    # This is what people see.
    def draw(self, view: State) -> str:
        rows = zip(*(column.ljust(self.height, ".") for column in view.columns))
        return "\n".join(" ".join(row) for row in [*reversed(list(rows)), self.actions])

    # With `actions`, this gives the game environments for reinforcement learning.
    def observe(self, view: State, seat: int) -> list[list[list[bool]]]:
        own, other = DISCS[seat], DISCS[3 - seat]
        columns = [column.ljust(self.height) for column in view.columns]
        return [[[cell == disc for cell in column] for column in columns] for disc in [own, other]]


def has_four(columns: list[str], place: int) -> bool:
    """Whether the top disc of a column is one of four in a line."""
    top = len(columns[place]) - 1
    disc = columns[place][top]
    for across, up in DIRECTIONS:
        length = 1
        for sign in (1, -1):
            x, y = place + sign * across, top + sign * up
            while 0 <= x < len(columns) and 0 <= y < len(columns[x]) and columns[x][y] == disc:
                length += 1
                x, y = x + sign * across, y + sign * up
        if length >= 4:
            return True
    return False
