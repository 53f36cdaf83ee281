"""A game with secrets and chance: `python liars_dice.py` solves it, and grades three agents."""

from __future__ import annotations

from typing import Any, NamedTuple

import tournoi


class State(NamedTuple):
    hands: tuple[tuple[int, ...], ...]
    moves: tuple[str, ...]


class LiarsDice(tournoi.Rules):
    """Each player rolls dice in secret. A bid such as `2x3` claims that all dice together show at
    least two threes, where the highest face counts as any. Bid higher, or call `liar`."""

    players = 2
    payoff_range = (-1, 1)
    payoff_sum = 0

    def __init__(self, dice: int = 1, sides: int = 4) -> None:
        self.dice = dice
        self.sides = sides
        counts, faces = range(1, 2 * dice + 1), range(1, sides + 1)
        self.bids = [f"{count}x{face}" for count in counts for face in faces]

    def roll(self, chance: tournoi.Chance) -> tuple[int, ...]:
        return tuple(sorted(chance.below(self.sides) + 1 for _ in range(self.dice)))

    def start(self, chance: tournoi.Chance) -> State:
        return State((self.roll(chance), self.roll(chance)), ())

    def mover(self, state: State) -> int | None:
        return None if "liar" in state.moves else len(state.moves) % 2 + 1

    def legal(self, state: State) -> list[str]:
        if not state.moves:
            return self.bids
        return [*self.bids[self.bids.index(state.moves[-1]) + 1 :], "liar"]

    def play(self, state: State, move: str, chance: tournoi.Chance) -> State:
        return State(state.hands, (*state.moves, move))

    def payoffs(self, state: State) -> list[int]:
        count, face = map(int, state.moves[-2].split("x"))
        shown = sum(die in (face, self.sides) for hand in state.hands for die in hand)
        first_has_bid = len(state.moves) % 2 == 0
        return [1, -1] if (shown >= count) == first_has_bid else [-1, 1]

    def view(self, state: State, seat: int) -> dict[str, Any]:
        return {"hand": state.hands[seat - 1], "moves": state.moves}

    def sample(self, view: dict[str, Any], rng: tournoi.Chance) -> State:
        hands = [self.roll(rng), self.roll(rng)]
        hands[len(view["moves"]) % 2] = view["hand"]
        return State(tuple(hands), view["moves"])

    def secret(self, state: State) -> bool:
        return False

    def draw(self, view: dict[str, Any]) -> str:
        return "Your dice: " + " ".join(map(str, view["hand"]))


def honest(turn: tournoi.Turn) -> str:
    """Bids what its own dice show, and otherwise calls."""
    hand = turn.view["hand"]
    true_bids = [f"{hand.count(face)}x{face}" for face in hand]
    return next((bid for bid in turn.legal if bid in true_bids), turn.legal[-1])


if __name__ == "__main__":
    print(tournoi.solve(LiarsDice()))
    print(tournoi.grade(LiarsDice(), agents={"honest": honest, "solver": "cfr"}))
