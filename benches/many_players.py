"""What one seat scores against a table of another agent at Three Pebbles, from two to six players.

Usage: many_players.py TOURNOI
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

SEARCH = "type = 'mcts', playouts = 300"
# Each row has the one seat's agent, the table's, and a number of games.
ROWS = [
    ("type = 'cfr'", "tree", 7200),
    (SEARCH, "tree", 1440),
    (f"{SEARCH}, beliefs = true", "tree", 1440),
    ("type = 'inference'", "tree", 21_600),
    ("type = 'inference'", "cfr", 21_600),
    ("type = 'inference'", "random", 7200),
    ("type = 'tree'", "random", 7200),
]


def score(binary: str, players: int, agent: str, table: str, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(
            f"seed = 7\ngame = {{ type = 'three-pebbles', players = {players} }}\n"
            f"match = {{ games = {games}, fill = 'table' }}\n"
            f"agents = [{{ name = 'one', {agent} }}, {{ name = 'table', type = '{table}' }}]"
        )
        printed = subprocess.run([binary, "run", config, "--json"], check=True, capture_output=True)
    standings = json.loads(printed.stdout)["points"][0]["standings"]
    return next(float(row["score"]) for row in standings if row["name"] == "one")


if __name__ == "__main__":
    for row in ROWS:
        scores = [f"{score(sys.argv[1], players, *row):.1%}" for players in range(2, 7)]
        print(f"{row[0]} against {row[1]}:", *scores, flush=True)
