"""Tries a release as a new user would, in an empty folder.

`python .ci/smoke.py` tries the package that this Python has installed, and `python .ci/smoke.py
PROGRAM` tries a binary. Both run the README's commands. The package also runs the README's Python
and a game in Python.
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import urllib.request
import zipfile
from pathlib import Path

README = (Path(__file__).resolve().parents[1] / "README.md").read_text(encoding="utf-8")


def blocks(language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def run(*command: str, expected: str = "") -> None:
    print(shlex.join(command), flush=True)
    done = subprocess.run(
        command, input="quit\n", capture_output=True, encoding="utf-8", check=False
    )
    # One of the sample hand-ins has a bug on purpose.
    forfeits = re.search(r"(starter|careful|mine) forfeits", done.stderr)
    if done.returncode != 0 or expected not in done.stdout or forfeits:
        sys.exit(f"It failed:\n{done.stdout}{done.stderr}")


def serve(*command: str, expected: str) -> None:
    print(shlex.join(command), flush=True)
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = opener.open(server.stdout.readline().strip(), timeout=60).read().decode()
        finally:
            server.kill()
    if expected not in page:
        sys.exit(f"The page lacks `{expected}`:\n{page}")


def hand_in_the_sample_bots() -> None:
    """Makes the download and the roster that the README's teacher has."""
    with zipfile.ZipFile("download.zip", "w") as download:
        for number, bot in enumerate(sorted(Path("class").glob("*.py"))):
            download.write(bot, f"{bot.stem}_{number}_assignsubmission_file_bot.py")
            bot.unlink()
    Path("roster.csv").write_text("Name\ncareful\nhasty\n")
    config = Path("class.toml").read_text()
    # A shared machine may be slow, and only Linux has the sandbox.
    keys = "timeout_ms = 5000" + ("" if sys.platform == "linux" else "\nsandbox = false")
    Path("class.toml").write_text(config.replace("timeout_ms = 200", keys))


def try_the_command(program: str) -> None:
    run(program, "run", "three-players", expected=blocks("text")[0])
    for line in "".join(blocks("console")).splitlines():
        name, *words = shlex.split(line, comments=True)
        if name != "tournoi":
            continue
        if words[0] == "collect":
            hand_in_the_sample_bots()
        if words[0] == "serve":
            serve(program, *words, expected="bobail")
        else:
            run(program, *words)


def try_the_package(program: str) -> None:
    for code in blocks("python"):
        Path("example.py").write_text(code)
        run(sys.executable, "example.py", expected="mine")
    run(program, "copy", "game")
    run(program, "run", "game.toml", "--set", "match.games=2", expected="mcts")
    serve(program, "serve", "--game", "game/connect_four.py", expected="Drop discs")


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else None
    program = str(Path(binary or Path(sysconfig.get_path("scripts"), "tournoi")).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["TOURNOI_DATA"] = str(Path(folder, "data"))
        os.environ["PYTHONUTF8"] = "1"
        try:
            try_the_command(program)
            if binary is None:
                try_the_package(program)
        finally:
            # Windows cannot remove the folder that a process is in.
            os.chdir(Path.home())
    print("All examples work.")


if __name__ == "__main__":
    main()
