"""A general-sum game with simultaneous moves: `python prisoners_dilemma.py` ranks five strategies."""

from __future__ import annotations

from typing import Any, NamedTuple

import tournoi

POINTS = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}


class State(NamedTuple):
    first: str
    """The first seat's moves. It is one ahead while the second seat chooses."""
    second: str


class PrisonersDilemma(tournoi.Rules):
    """Each round, both cooperate (C) or defect (D) at once. Two cooperators get 3 points each, and
    two defectors 1. A lone defector gets 5, and the other nothing."""

    players = 2
    has_chance = False

    def __init__(self, rounds: int = 200) -> None:
        self.rounds = rounds
        # Without a `payoff_sum`, one player's gain need not be the other's loss.
        self.payoff_range = (0, 5 * rounds)

    def start(self, chance: tournoi.Chance) -> State:
        return State("", "")

    def mover(self, state: State) -> int | None:
        if len(state.second) == self.rounds:
            return None
        return 1 if len(state.first) == len(state.second) else 2

    def legal(self, state: State) -> list[str]:
        return ["C", "D"]

    def play(self, state: State, move: str, chance: tournoi.Chance) -> State:
        if self.mover(state) == 1:
            return State(state.first + move, state.second)
        return State(state.first, state.second + move)

    def payoffs(self, state: State) -> list[int]:
        sides = [(state.first, state.second), (state.second, state.first)]
        return [sum(POINTS[own + other] for own, other in zip(*side)) for side in sides]

    # Simultaneous moves are turns, of which all but the last stay secret until the round is over.
    def secret(self, state: State) -> bool:
        return self.mover(state) == 1

    def view(self, state: State, seat: int) -> dict[str, Any]:
        if seat == 1:
            return {"seat": 1, "mine": state.first, "theirs": state.second}
        return {"seat": 2, "mine": state.second, "theirs": state.first[: len(state.second)]}

    def sample(self, view: dict[str, Any], rng: tournoi.Chance) -> State:
        if view["seat"] == 1:
            return State(view["mine"], view["theirs"])
        return State(view["theirs"] + rng.pick("CD"), view["mine"])


def cooperator(turn: tournoi.Turn) -> str:
    return "C"


def defector(turn: tournoi.Turn) -> str:
    return "D"


def tit_for_tat(turn: tournoi.Turn) -> str:
    return "D" if turn.view["theirs"].endswith("D") else "C"


def grudger(turn: tournoi.Turn) -> str:
    return "D" if "D" in turn.view["theirs"] else "C"


def alternator(turn: tournoi.Turn) -> str:
    return "D" if turn.view["mine"].endswith("C") else "C"


STRATEGIES = {own.__name__: own for own in [cooperator, defector, tit_for_tat, grudger, alternator]}

if __name__ == "__main__":
    print(tournoi.run({"seed": 1, "game": PrisonersDilemma(), "match": {"games": 2}}, STRATEGIES))
