"""How well search stands in for Bobail's solved table.

python3 benches/bobail_search.py keep alpha-beta:time_ms=100   results kept on the reference positions
python3 benches/bobail_search.py coach                         verdicts against the table in TOURNOI_DATA

`tournoi` must be on the PATH.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

DATA = Path(__file__).parent.parent / "tests" / "data"
GAMES = 100
CONFIG = f"""
seed = 1
game.type = "bobail"
match = {{ games = {GAMES}, opening_moves = 4 }}
agents = [{{ type = "flat-mc", playouts = 200 }}, {{ type = "tree" }}]
"""


def tournoi(*words: str, data: str) -> str:
    environment = {**os.environ, "TOURNOI_DATA": data}
    done = subprocess.run(
        ["tournoi", *words], env=environment, capture_output=True, text=True, check=True
    )
    return done.stdout


def keeps(agent: str, empty: str, row: str) -> bool:
    position, _, keeping = row.split("\t")
    analysis = tournoi("analyze", "bobail", position, "--agent", agent, "--json", data=empty)
    return json.loads(analysis)["move"] in keeping.split()


def keep(agent: str, empty: str) -> None:
    for name in ["bobail-values.tsv", "bobail-hard.tsv"]:
        rows = (DATA / name).read_text().splitlines()[1:]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            kept = sum(pool.map(partial(keeps, agent, empty), rows))
        print(f"{name}: {kept / len(rows):.1%}")


def verdicts(folder: str, data: str, game: int) -> list[str]:
    """For each move, the first words of its mark."""
    review = tournoi("replay", folder, str(game), "--review", data=data)
    moves = re.findall(r"^\d+\. (?!\(opening).*\n(?: +\?\? ([^:]*))?", review, re.MULTILINE)
    return [mark or "No mark" for mark in moves]


def coach(empty: str) -> None:
    config, folder = Path(empty, "config.toml"), str(Path(empty, "run"))
    config.write_text(CONFIG)
    tournoi("run", str(config), "--out", folder, data=empty)
    games = range(1, GAMES + 1)
    counts: Counter[tuple[str, str]] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        searched = pool.map(partial(verdicts, folder, empty), games)
        exact = pool.map(partial(verdicts, folder, os.environ["TOURNOI_DATA"]), games)
        for by_search, by_table in zip(searched, exact):
            counts.update(zip(by_search, by_table))
    for (search, table), moves in sorted(counts.items()):
        print(f"search: {search:20} table: {table:10} {moves:6}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as no_table:
        if sys.argv[1] == "keep":
            keep(sys.argv[2], no_table)
        else:
            coach(no_table)
