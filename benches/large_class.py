"""Times a bot with and without its sandbox, and a sample's plan. Usage: large_class.py TOURNOI

The bot is in C, so that its own start hides nothing. Each figure is the median of the rounds.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
STARTS = 500
GAMES = 10_000
FIRST_LEGAL_MOVE = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[65536];
    while (fgets(line, sizeof line, stdin)) {
        char *legal = strstr(line, "\"legal\":");
        if (!legal) continue;
        printf("{\"move\": \"%s\"}\n", strtok(legal + 8, "[\" "));
        fflush(stdout);
    }
}
"""


def seconds(folder: str, command: str, config: str) -> float:
    Path(folder, "config.toml").write_text("seed = 1\ngame.type = 'three-pebbles'\n" + config)
    start = time.perf_counter()
    words = [sys.argv[1], *command.split(), f"{folder}/config.toml"]
    subprocess.run(words, check=True, capture_output=True)
    return time.perf_counter() - start


def compare(folder: str, title: str, match: str, count: int) -> None:
    times: dict[str, list[float]] = {"true": [], "false": []}
    for _ in range(ROUNDS):
        for sandbox, rounds in times.items():
            bot = f"type = 'external', command = ['./bot'], sandbox = {sandbox}"
            config = f"match = {{ {match} }}\nagents = [{{ {bot} }}, {{ type = 'random' }}]"
            rounds.append(1000 * seconds(folder, "run --threads 1", config) / count)
    confined, free = (statistics.median(rounds) for rounds in times.values())
    print(f"{title}: {confined:.3f} ms in the sandbox, {free:.3f} ms without it")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compiler = ["cc", "-O2", "-x", "c", "-o", f"{folder}/bot", "-"]
        subprocess.run(compiler, input=FIRST_LEGAL_MOVE, text=True, check=True)
        compare(folder, "a start and two games", f"games = {2 * STARTS}, series = 2", STARTS)
        compare(folder, "a game", f"games = {GAMES}", GAMES)
        agents = ", ".join(f"{{ type = 'random', name = 'a{number}' }}" for number in range(200))
        config = f"game.players = 6\nmatch.format = 'sampled'\nagents = [{agents}]"
        planning = statistics.median(seconds(folder, "check", config) for _ in range(ROUNDS))
        print(f"planning 200 agents at six seats: {planning:.2f} s")


if __name__ == "__main__":
    main()
