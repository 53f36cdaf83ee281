"""Guesses only totals that its own hand allows."""

import json
import random
import sys
from typing import Any


def choose(view: dict[str, Any], legal: list[str], rng: random.Random) -> str:
    if view["phase"] == "hand":
        return rng.choice(legal)
    others = sum(view["pebbles"]) - view["pebbles"][view["seat"] - 1]
    possible = [total for total in legal if 0 <= int(total) - view["hand"] <= others]
    return rng.choice(possible or legal)


def main() -> None:
    rng = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            rng.seed(message["seed"])
        elif message["type"] == "move":
            move = choose(message["view"], message["legal"], rng)
            print(json.dumps({"move": move}), flush=True)


if __name__ == "__main__":
    main()
