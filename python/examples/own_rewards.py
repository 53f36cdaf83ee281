"""Learns Bobail by self-play in the PettingZoo environment, with each seat's own reward.

A turn is two moves of one seat, and the bobail may be forced onto the opponent's home row. So the
seats do not take turns move by move, and the last mover is not always the winner.
"""

import numpy as np
import tournoi
from numpy.typing import NDArray

GAMES = 1000
RATE = 0.05

Array = NDArray[np.float64]


class Learner(tournoi.Agent):
    """A linear policy: each cell of the observation has a weight for each action."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights

    def choose(self, turn: tournoi.Turn) -> str:
        merits = turn.observation().ravel() @ self.weights
        return turn.legal[int(merits[turn.actions()].argmax())]


def train() -> Array:
    """Moves the weights by policy gradient (REINFORCE)."""
    env = tournoi.env("bobail")
    rng = np.random.default_rng(1)
    weights = np.zeros((np.prod(env.game.observation_shape), env.game.actions))
    for game in range(GAMES):
        env.reset(seed=game)
        gradients = {agent: np.zeros_like(weights) for agent in env.agents}
        for agent in env.agent_iter():
            seen, reward, is_over, _, _ = env.last()
            if is_over:
                # Every seat comes here once, and its reward goes to all the moves that it made.
                weights += RATE * reward * gradients[agent]
                env.step(None)
                continue
            cells = seen["observation"].ravel()
            odds = np.exp(cells @ weights) * seen["action_mask"]
            chances = odds / odds.sum()
            action = rng.choice(len(chances), p=chances)
            chances[action] -= 1
            gradients[agent][cells == 1] -= chances
            env.step(action)
    return weights


if __name__ == "__main__":
    print(tournoi.run("bobail", {"learner": Learner(train())}, set={"match.games": 1000}, seed=1))
