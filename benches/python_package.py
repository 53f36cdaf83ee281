"""Times the Python package beside its peers, in turns.

Needs `pip install ".[all]" bobail open_spiel pygame`.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyspiel
import tournoi
from bobail.game import Game as PeerBobail
from pettingzoo.classic import connect_four_v3

REPEATS = 5
STARTER = Path(__file__).resolve().parent.parent / "configs/bots/starter.py"

Work = Callable[[], int]


def our_bobail() -> int:
    game = tournoi.game("bobail")
    moves = 0
    for _ in range(20_000):
        state = game.start(0)
        while state.mover is not None:
            state = state.play(random.choice(state.legal))
            moves += 1
    return moves


def their_bobail() -> int:
    moves = 0
    for _ in range(200):
        game = PeerBobail()
        while not game.is_over():
            game.move(random.choice(game.get_possible_moves()))
            moves += 1
    return moves


def open_spiel() -> int:
    game = pyspiel.load_game("connect_four")
    moves = 0
    for _ in range(20_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
    return moves


def steps(env: Any) -> int:
    made = 0
    for seed in range(300):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            observation, _, is_over, is_cut, _ = env.last()
            legal = observation["action_mask"].nonzero()[0]
            env.step(None if is_over or is_cut else random.choice(legal))
            made += 1
    return made


def batched() -> int:
    batch = tournoi.batch("bobail", 4096, seed=1)
    for _ in range(500):
        batch.step(batch.random_actions())
    return 500 * 4096


class Trivial(tournoi.Agent):
    def choose(self, turn: tournoi.Turn) -> str:
        return turn.rng.choice(turn.legal)


def own_moves(agent: Any, games: int) -> int:
    """Against `random` at Three Pebbles, where a round has a hand and a guess of each."""
    results = tournoi.run("three-pebbles", {"hero": agent}, set={"match.games": games}, threads=1)
    return int(2 * games * results.summary["points"][0]["mean_length"])


def rate(work: Work) -> float:
    started = time.perf_counter()
    return work() / (time.perf_counter() - started)


def compare(title: str, ours: Work, theirs: Work) -> None:
    pairs = [(rate(ours), rate(theirs)) for _ in range(REPEATS)]
    own, peer = (statistics.median(rates) for rates in zip(*pairs))
    print(f"{title:42} {own:12,.0f} {peer:12,.0f} a second {own / peer:6.1f} times")


def main() -> None:
    zoo, their_zoo = tournoi.env("bobail"), connect_four_v3.env()
    starter = {"type": "external", "command": [sys.executable, STARTER]}
    compare("Moves, against PyPI's bobail", our_bobail, their_bobail)
    compare("Moves, against OpenSpiel's connect_four", our_bobail, open_spiel)
    compare("Steps, against connect_four_v3", lambda: steps(zoo), lambda: steps(their_zoo))
    compare("Batched steps, against single moves", batched, our_bobail)
    compare(
        "A class's moves, against the starter bot",
        lambda: own_moves(Trivial, 10_000),
        lambda: own_moves(starter, 1000),
    )


if __name__ == "__main__":
    main()
