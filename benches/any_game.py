"""Games from Python beside their peers. Needs the release wheel, `open_spiel` and `axelrod`.

Usage: any_game.py [grades] [dilemma] [leduc] [dice] [search] [random]. Times are the medians of
alternating runs, on one thread.
"""

from __future__ import annotations

import json
import os
import random
import resource
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
import tournoi
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability, mcts

ROOT = Path(__file__).resolve().parents[1]
CONNECT_FOUR = runpy.run_path(str(ROOT / "configs/game/connect_four.py"))["ConnectFour"]()
GRADED = ["kuhn_poker", "leduc_poker", "liars_dice", "goofspiel(num_cards=4,imp_info=True)"]
GRADED += ["sheriff", "tiny_hanabi"]
PLAYOUTS = 5000
GAMES = 10_000


def median_seconds(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [statistics.median(own) for own in zip(*times)]


def grades() -> None:
    for name in GRADED:
        game, turns = pyspiel.load_game(name), pyspiel.load_game_as_turn_based(name)
        theirs = exploitability.nash_conv(turns, policy.UniformRandomPolicy(turns), True, True) / 2
        own = tournoi.grade(game, "random").exploitability
        print(f"random at {name}: exploitability {own:.6f}, and by OpenSpiel {theirs:.6f}")


def dilemma() -> None:
    import axelrod

    example = runpy.run_path(str(ROOT / "python/examples/prisoners_dilemma.py"))
    config = {"game": example["PrisonersDilemma"](), "match": {"games": 2}}
    scores = tournoi.run(config, example["STRATEGIES"]).standings().set_index("agent")["score"]
    players = [getattr(axelrod, name.title().replace("_", ""))() for name in scores.index]
    results = axelrod.Tournament(players, turns=200, repetitions=1).play(progress_bar=False)
    for (name, score), [total] in zip(scores.items(), results.scores):
        print(f"{name}: {score * (len(players) - 1):.0f} points, and by axelrod {total}")


def solve(name: str, nash_conv: float, rounds: int) -> None:
    """Tournoi is charged its whole command, and OpenSpiel only its iterations."""

    def own() -> None:
        command = [sys.executable, "-m", "tournoi", "solve", "open-spiel", f"name={name}"]
        command += ["--threads=1", f"--target={nash_conv / 2}", "--json"]
        with tempfile.TemporaryDirectory() as data:
            environment = {**os.environ, "TOURNOI_DATA": data}
            output = subprocess.run(command, env=environment, check=True, capture_output=True)
        if json.loads(output.stdout)["exploitability"] > nash_conv / 2:
            raise SystemExit("the target was not reached")

    # A child starts with this process's memory, so that is measured before OpenSpiel's solver.
    [own_seconds] = median_seconds(own, rounds=rounds)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    game = pyspiel.load_game(name)
    solver, seconds = pyspiel.CFRPlusSolver(game), 0.0
    while not seconds or pyspiel.nash_conv(game, solver.average_policy()) > nash_conv:
        seconds += sum(median_seconds(*[solver.evaluate_and_update_policy] * 5, rounds=1))
    print(
        f"{name} to a NashConv of {nash_conv}: {own_seconds:.2f} s in {megabytes:.0f} MB, and by"
        f" CFR+ {seconds:.2f} s, {seconds / own_seconds:.1f} times as long"
    )


class SpielState:
    """The same rules, with what OpenSpiel's search asks of a state."""

    def __init__(self, state: Any) -> None:
        self.state, self.mover = state, CONNECT_FOUR.mover(state)

    def clone(self) -> SpielState:
        return SpielState(self.state)

    def current_player(self) -> int:
        return int(pyspiel.PlayerId.TERMINAL if self.mover is None else self.mover - 1)

    def is_terminal(self) -> bool:
        return self.mover is None

    def is_chance_node(self) -> bool:
        return False

    def legal_actions(self, player: int | None = None) -> list[int]:
        return [int(move) for move in CONNECT_FOUR.legal(self.state)]

    def apply_action(self, action: int) -> None:
        self.state = CONNECT_FOUR.play(self.state, str(action), None)
        self.mover = CONNECT_FOUR.mover(self.state)

    def returns(self) -> list[float]:
        return [2 * share - 1 for share in CONNECT_FOUR.payoffs(self.state)]


def search() -> None:
    start, rng = tournoi.game(CONNECT_FOUR).start(), np.random.RandomState(1)
    evaluator = mcts.RandomRolloutEvaluator(1, rng)
    game = pyspiel.load_game("connect_four")
    bot = mcts.MCTSBot(game, 2, PLAYOUTS, evaluator, solve=False, random_state=rng)
    own, theirs = median_seconds(
        lambda: start.ask(f"mcts:playouts={PLAYOUTS},rollout=uniform,solver=false"),
        lambda: bot.mcts_search(SpielState(CONNECT_FOUR.start(None))),
    )
    print(
        f"Connect Four: {PLAYOUTS / own:,.0f} playouts a second, and by MCTSBot"
        f" {PLAYOUTS / theirs:,.0f}; {theirs / own:.1f} times as many"
    )


def random_play() -> None:
    def bare_loop() -> None:
        rules, choose = CONNECT_FOUR, random.Random(1).choice
        for _ in range(GAMES):
            state = rules.start(None)
            while rules.mover(state) is not None:
                state = rules.play(state, choose(rules.legal(state)), None)
            rules.payoffs(state)

    own, bare = median_seconds(
        lambda: tournoi.run(CONNECT_FOUR, set={"match.games": GAMES}), bare_loop
    )
    print(f"{GAMES:,} random games, stored: {own:.2f} s, {own / bare:.2f} times a bare loop")


BENCHMARKS: dict[str, Callable[[], None]] = {
    "leduc": lambda: solve("leduc_poker", 0.002, 5),
    "dice": lambda: solve("liars_dice(dice_sides=6)", 0.01, 3),
    "grades": grades,
    "dilemma": dilemma,
    "search": search,
    "random": random_play,
}

if __name__ == "__main__":
    for benchmark in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[benchmark]()
