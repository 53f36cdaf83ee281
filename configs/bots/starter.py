"""A Tournoi bot that plays any game at random. Change `choose` to make it your own."""

import json
import random
import sys
from typing import Any


def choose(view: dict[str, Any], legal: list[str], rng: random.Random) -> str:
    """Return one of the legal moves. Print to sys.stderr only: stdout is for moves."""
    return rng.choice(legal)


def main() -> None:
    rng = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            # Using the given seed makes every game repeatable.
            rng.seed(message["seed"])
        elif message["type"] == "move":
            move = choose(message["view"], message["legal"], rng)
            # Without the flush, the move would wait in a buffer until the timeout.
            print(json.dumps({"move": move}), flush=True)


if __name__ == "__main__":
    main()
