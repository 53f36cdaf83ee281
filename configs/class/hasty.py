"""Has a bug to find in its feedback: it crashes when it has few moves left."""

import json
import random
import sys
from typing import Any


def choose(view: dict[str, Any], legal: list[str], rng: random.Random) -> str:
    return legal[rng.randrange(3)]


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
