"""Stored `run` with the package of format 2, and `states.pickle` too."""

import tournoi


class Hoarder(tournoi.Agent):
    def __init__(self, place=0):
        self.place = place

    def choose(self, turn):
        is_hand = turn.view["phase"] == "hand"
        return turn.legal[self.place] if is_hand else turn.rng.choice(turn.legal)


def imaginative(turn):
    return turn.rng.choice(turn.sample().legal)


def run(games):
    agents = {"class": Hoarder, "instance": Hoarder(-1), "function": imaginative}
    return tournoi.run("three-pebbles", agents, seed=1, set={"match.games": games}, out="run")


def states():
    pebbles = tournoi.game("three-pebbles", players=3).start(seed=1).play("2").play("0")
    bobail = tournoi.game("bobail").at("1..../.B.../...../...../..2.. 2 b").play("B2-B1")
    return [pebbles, bobail, tournoi.Turn.at(pebbles, seed=1).sample()]
