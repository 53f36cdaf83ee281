"""The server's peak memory with large runs open. Linux only. Usage: serve_memory.py TOURNOI..."""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import ProxyHandler, build_opener


def config(game: str, agents: int, games: int, sweep: str = "") -> str:
    tables = "".join(f'[[agents]]\ntype = "random"\nname = "a{n}"\n' for n in range(agents))
    return f'seed = 1\ngame.type = "{game}"\nmatch.games = {games}\n{sweep}\n{tables}'


SWEEP = f"sweep.game = {{ pebbles = [1, 2, 3, 4], max_stalled_rounds = {list(range(10, 510))} }}"
RUNS = {
    "long": config("bobail", 2, 150_000),
    "class": config("three-pebbles", 200, 10),
    "other-class": config("three-pebbles", 200, 10),
    "sweep": config("three-pebbles", 5, 4, SWEEP),
}


def visit(address: str) -> None:
    browser = build_opener(ProxyHandler({}))
    for page in ("", "/games", "/agent?name=a1"):
        while b"Reading the games" in browser.open(address + page).read():
            pass


def measure(tournoi: str, folder: Path) -> None:
    for name, text in RUNS.items():
        (folder / "config.toml").write_text(text)
        command = [tournoi, "run", "config.toml", "--out", name]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    command = [tournoi, "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = server.stdout.readline().strip()
        for at_once in (1, len(RUNS)):
            with ThreadPoolExecutor(at_once) as pool:
                list(pool.map(visit, [f"{address}runs/@{name}" for name in RUNS]))
            status = Path(f"/proc/{server.pid}/status").read_text().splitlines()
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
            print(f"{tournoi}: {peak // 1024} MB with {at_once} at a time")
        server.kill()


if __name__ == "__main__":
    for program in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as temporary:
            measure(program, Path(temporary))
