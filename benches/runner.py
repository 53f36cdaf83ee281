"""Times the runner of several builds, in turns. Usage: runner.py TOURNOI [OTHER_TOURNOI...]

Each figure is the median of the rounds. The bot is also timed in a bare loop that writes the same
questions to it and reads its answers.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROUNDS = 5
STARTER = [sys.executable, str(Path(__file__).resolve().parents[1] / "configs/bots/starter.py")]
BOT_GAMES = 3000
TEXTBOOK = "type = 'mcts', rollout = 'uniform', solver = false, playouts = 5000"

# Each case has a game, the agent that meets `random`, a number of games, and whether they are stored.
CASES = {
    "random": ("three-pebbles", "type = 'random'", 1_000_000, False),
    "tree": ("three-pebbles", "type = 'tree'", 1_000_000, False),
    "random, stored": ("three-pebbles", "type = 'random'", 500_000, True),
    "textbook UCT, Bobail": ("bobail", TEXTBOOK, 40, False),
    "textbook UCT, Three Pebbles": ("three-pebbles", TEXTBOOK, 20, False),
    "alpha-beta": ("bobail", "type = 'alpha-beta', nodes = 100000", 10, False),
    "starter bot": ("three-pebbles", f"type = 'external', command = {STARTER}", BOT_GAMES, False),
}


def run(binary: str, game: str, agent: str, games: int, is_stored: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(
            f"seed = 1\ngame.type = '{game}'\nmatch.games = {games}\n"
            f"agents = [{{ name = 'hero', {agent} }}, {{ type = 'random' }}]"
        )
        command = [binary, "run", str(config), "--threads", "1"]
        if is_stored:
            command += ["--out", str(Path(folder, "run"))]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start


def record_questions(binary: str) -> list[bytes]:
    """Returns what the bot is sent before each of its answers."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        command = ["sh", "-c", 'tee -a "$0" | "$@"', str(log), *STARTER]
        agent = f"type = 'external', command = {json.dumps(command)}"
        run(binary, "three-pebbles", agent, BOT_GAMES, False)
        questions = [b""]
        for line in log.read_bytes().splitlines(keepends=True):
            questions[-1] += line
            if json.loads(line)["type"] == "move":
                questions.append(b"")
        return questions[:-1]


def bare_loop(questions: list[bytes]) -> float:
    start = time.perf_counter()
    with subprocess.Popen(STARTER, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        assert bot.stdin and bot.stdout
        for question in questions:
            bot.stdin.write(question)
            bot.stdin.flush()
            bot.stdout.readline()
    return time.perf_counter() - start


def compare(name: str, games: int, timers: list[Callable[[], float]]) -> None:
    rounds = [[timer() for timer in timers] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    cells = [f"{1e6 * median / games:10.2f} ({median / medians[0]:.2f})" for median in medians]
    print(f"{name:28}", *cells, flush=True)


def main() -> None:
    binaries = sys.argv[1:]
    print("Microseconds a game, and the ratio to the first build:", *binaries)
    for name, case in CASES.items():
        timers: list[Callable[[], float]] = [partial(run, binary, *case) for binary in binaries]
        if name == "starter bot":
            timers.append(partial(bare_loop, record_questions(binaries[0])))
            name += ", bare loop last"
        compare(name, case[2], timers)


if __name__ == "__main__":
    main()
