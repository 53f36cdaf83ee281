"""Ctrl-C, forks and process pools, each in an interpreter of its own."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tournoi

ROOT = Path(__file__).resolve().parents[2]

INTERRUPTED = """
import signal, time
import tournoi

signal.signal(signal.SIGINT, signal.default_int_handler)
ENDLESS = "flat-mc:playouts=100000000"
state = tournoi.game("bobail").start()

def loop(turn):
    while True:
        pass

def run(agent):
    tournoi.run("bobail", {{"a": agent}}, threads=2, out="run")

try:
    print(flush=True)
    {call}
except KeyboardInterrupt:
    before = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - before < 0.1, "a thread goes on"
    tournoi.run("bobail", {{"a": "random"}}, out="run", redo="a", set={{"match.games": 2000}})
    print("stopped")
"""


@pytest.mark.parametrize(
    "call",
    [
        "state.ask(ENDLESS)",
        "tournoi.game('three-pebbles', players=12).start().policy()",
        "tournoi.gym_env('bobail', ENDLESS, seat=2).reset()",
        "run(ENDLESS)",
        "run(loop)",
        "run(lambda turn: time.sleep(600))",
        "run(lambda turn: turn.ask(ENDLESS))",
        "run({'type': 'external', 'command': ['sleep', '600'], 'timeout_ms': 600000})",
    ],
)
def test_ctrl_c_stops_all_work_and_frees_the_folder(call):
    command = [sys.executable, "-c", INTERRUPTED.format(call=call)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(1.5)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == b"stopped\n"
        finally:
            process.kill()


FORKING = """
import multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor
import tournoi

pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
agents = {
    "pooled": lambda turn: pool.submit(min, turn.legal).result(),
    "bot": {"type": "external", "command": [sys.executable, sys.argv[1]]},
}
for games in (2, 4):
    tournoi.run("bobail", agents, set={"match.games": games}, out="run")
"""


def test_a_run_ends_and_frees_its_folder_though_the_process_has_forked():
    starter = ROOT / "configs/bots/starter.py"
    subprocess.run([sys.executable, "-c", FORKING, starter], check=True, timeout=120)


SPAWNING = """
import multiprocessing
import tournoi

def first(moves):
    return moves[0]

class Pooled(tournoi.Agent):
    pool = None

    def choose(self, turn):
        Pooled.pool = Pooled.pool or multiprocessing.get_context("spawn").Pool(1)
        return Pooled.pool.apply(first, (turn.legal,))
"""


def test_a_file_passes_its_functions_to_spawned_processes():
    Path("mine.py").write_text(SPAWNING)
    agent = {"type": "python", "file": "mine.py", "startup_ms": 60_000, "timeout_ms": 60_000}
    results = tournoi.run("bobail", {"mine": agent}, set={"match.games": 2}, threads=1)
    assert results.standings()["forfeits"].sum() == 0
