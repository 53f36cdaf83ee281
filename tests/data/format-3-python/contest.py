"""Stored `run` with the package of format 3, and `pickles.pickle` too."""

import tournoi


class Gifts(tournoi.Rules):
    """Each seat keeps its secret roll of a die, or gives the other twice that."""

    payoff_range = (0, 9)

    def start(self, chance):
        return (1 + chance.below(3), 1 + chance.below(3)), ()

    def mover(self, state):
        return len(state[1]) + 1 if len(state[1]) < 2 else None

    def legal(self, state):
        return ["keep", "give"]

    def play(self, state, move, chance):
        return state[0], (*state[1], move)

    def view(self, state, seat):
        return state[0][seat - 1], state[1]

    def payoffs(self, state):
        rolls, moves = state
        kept = [roll * (move == "keep") for roll, move in zip(rolls, moves)]
        return [kept[seat] + 2 * (rolls[1 - seat] - kept[1 - seat]) for seat in (0, 1)]


class Giver(tournoi.Agent):
    def __init__(self, most=1):
        self.most = most

    def choose(self, turn):
        return "give" if turn.view[0] <= self.most else "keep"


def careless(turn):
    return "give" if turn.seat == 1 else "nothing"


careless.version = 1


def run(games):
    settings = {"match.games": games, "sweep.agents.giver.most": [1, 2]}
    agents = {"giver": Giver, "careless": careless}
    return tournoi.run("contest.py", agents, seed=1, set=settings, out="run")


def pickled():
    batch = tournoi.batch("three-pebbles", 3, "random", seed=1)
    gym = tournoi.gym_env("bobail")
    zoo = tournoi.env("three-pebbles")
    for _ in range(9):
        batch.step(batch.random_actions())
    gym.step(gym.reset(seed=1)[1]["action_mask"].argmax())
    zoo.reset(seed=1)
    zoo.step(1)
    return batch, gym, zoo, tournoi.game(Gifts).start(seed=1).play("give")
