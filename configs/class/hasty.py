"""Has a bug to find in its feedback: it crashes in long games."""

import json
import random
import sys
from typing import Any


def choose(view: dict[str, Any], legal: list[str], rng: random.Random) -> str:
    plan = [0, 3, 1, 2] * 4
    step: int = plan[view["round"]]
    return legal[step % len(legal)]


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
