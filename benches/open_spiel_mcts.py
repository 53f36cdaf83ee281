"""Times OpenSpiel's C++ MCTS beside Tournoi's, at Connect Four. Needs `pip install open_spiel`."""

import json
import statistics
import subprocess
import time
from pathlib import Path

import pyspiel

PLAYOUTS = 100_000
REPEATS = 5
BENCHMARK = "search/connect-four-textbook"


def open_spiel_seconds(seed: int) -> float:
    game = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(1, seed),
        # Its payoffs run from -1 to 1, so this is an exploration of 1 on ours.
        uct_c=2.0,
        max_simulations=PLAYOUTS,
        max_memory_mb=1000,
        solve=False,
        seed=seed,
        verbose=False,
    )
    started = time.perf_counter()
    bot.step(game.new_initial_state())
    return time.perf_counter() - started


def tournoi_seconds() -> float:
    root = Path(__file__).resolve().parent.parent
    bench = ["cargo", "bench", "--quiet", "--bench", "speed", "--", BENCHMARK]
    subprocess.run(bench, cwd=root, check=True, stdout=subprocess.DEVNULL)
    estimates = root / "target" / "criterion" / BENCHMARK / "new" / "estimates.json"
    return float(json.loads(estimates.read_text())["median"]["point_estimate"]) / 1e9


def main() -> None:
    ours = tournoi_seconds()
    theirs = statistics.median(open_spiel_seconds(seed) for seed in range(REPEATS))
    print(f"OpenSpiel {PLAYOUTS / theirs:12,.0f} playouts a second")
    print(f"Tournoi   {PLAYOUTS / ours:12,.0f} playouts a second")
    print(f"Ratio     {theirs / ours:12.1f}")


if __name__ == "__main__":
    main()
