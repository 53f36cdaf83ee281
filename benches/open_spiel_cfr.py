"""Times OpenSpiel's C++ CFR+ beside Tournoi's solver, at Leduc. Needs `pip install open_spiel`."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import pyspiel

NASH_CONV = 0.002
# Exploitability is one seat's mean gain, as a share of both players' 13 chips.
TARGET = NASH_CONV / 2 / 26
REPEATS = 5


def open_spiel_iterations() -> int:
    game = pyspiel.load_game("leduc_poker")
    solver = pyspiel.CFRPlusSolver(game)
    iterations = 0
    while iterations == 0 or pyspiel.nash_conv(game, solver.average_policy()) > NASH_CONV:
        for _ in range(10):
            solver.evaluate_and_update_policy()
        iterations += 10
    return iterations


def open_spiel_seconds(iterations: int) -> float:
    """Its iterations alone: the checks of NashConv are not charged to it."""
    solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))
    started = time.perf_counter()
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    return time.perf_counter() - started


def tournoi_seconds(program: Path) -> float:
    """The whole command, from an empty data folder."""
    command = [
        str(program),
        "solve",
        "leduc",
        "--threads=1",
        f"--target={TARGET}",
        "--json",
    ]
    with tempfile.TemporaryDirectory() as data:
        environment = {**os.environ, "TOURNOI_DATA": data}
        started = time.perf_counter()
        output = subprocess.run(command, env=environment, check=True, capture_output=True)
        seconds = time.perf_counter() - started
    if json.loads(output.stdout)["exploitability"] > TARGET:
        raise SystemExit("the target was not reached")
    return seconds


def main() -> None:
    root = Path(__file__).resolve().parent.parent
    build = ["cargo", "build", "--quiet", "--release", "--example", "poker"]
    subprocess.run(build, cwd=root, check=True)
    program = root / os.environ.get("CARGO_TARGET_DIR", "target") / "release/examples/poker"
    iterations = open_spiel_iterations()
    pairs = [(open_spiel_seconds(iterations), tournoi_seconds(program)) for _ in range(REPEATS)]
    theirs, ours = (statistics.median(times) for times in zip(*pairs))
    print(f"OpenSpiel {theirs:8.3f} s, {iterations} iterations")
    print(f"Tournoi   {ours:8.3f} s")
    print(f"Ratio     {theirs / ours:8.1f}")


if __name__ == "__main__":
    main()
