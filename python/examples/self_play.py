"""Learns Bobail by playing itself: a weight for each feature, moved towards the winner's choices."""

import math
import random

import tournoi

GAMES = 3000
RATE = 0.01


class Learner(tournoi.Agent):
    def __init__(self, game: tournoi.Game) -> None:
        self.weights = [0.0] * len(game.feature_names)

    def merits(self, rows: list[list[int]]) -> list[float]:
        return [sum(weight * x for weight, x in zip(self.weights, row)) for row in rows]

    def choose(self, turn: tournoi.Turn) -> str:
        return max(zip(self.merits(turn.features()), turn.legal))[1]

    def practise(self, state: tournoi.State, rng: random.Random) -> None:
        """Plays one game, drawing each move by its merit, and learns from it by policy gradient."""
        lessons = []
        while state.mover is not None:
            rows = state.features()
            odds = [math.exp(merit) for merit in self.merits(rows)]
            (choice,) = rng.choices(range(len(rows)), odds)
            usual = [sum(o * x for o, x in zip(odds, column)) / sum(odds) for column in zip(*rows)]
            lessons.append((state.mover, [x - mean for x, mean in zip(rows[choice], usual)]))
            state = state.play(state.legal[choice])
        for seat, difference in lessons:
            sign = 0 if state.winner is None else 1 if state.winner == seat else -1
            self.weights = [w + RATE * sign * x for w, x in zip(self.weights, difference)]


if __name__ == "__main__":
    bobail = tournoi.game("bobail")
    learner = Learner(bobail)
    rng = random.Random(1)
    for _ in range(GAMES):
        learner.practise(bobail.start(), rng)
    print(tournoi.run(bobail, {"learner": learner}, set={"match.games": 1000}))
