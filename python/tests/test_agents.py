import importlib.util
import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import tournoi

CURIOUS = """
import random
import tournoi

class Base(tournoi.Agent):
    pass

class Curious(Base):
    wins = 0

    def begin(self, briefing):
        self.briefing = briefing

    def choose(self, turn):
        print("thinking")
        state = turn.sample()
        assert state.view(turn.seat) == turn.view and state.legal == turn.legal
        assert turn.features() == state.features()
        turn.view.clear()
        turn.rng.shuffle(turn.legal)
        return turn.ask("mcts:playouts=5") if self.wins % 2 else turn.legal[0]

    def see_end(self, view):
        self.last_view = view

    def finish(self, payoffs):
        self.wins += payoffs[self.briefing.seat - 1] == 1

    def end_series(self, label):
        with open(f"saved/{label}", "a") as file:
            print(self.briefing.game, self.wins, self.last_view, file=file)
"""


def config_for(game, *agents, games=6, **match):
    return {
        "seed": 1,
        "game": {"type": game},
        "match": {"games": games, **match},
        "agents": [{"type": "random"}, *agents],
    }


def imported(path):
    spec = importlib.util.spec_from_file_location("imported", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def take_saved():
    saved = {path.name: path.read_text() for path in Path("saved").iterdir()}
    for name in saved:
        Path("saved", name).unlink()
    return saved


@pytest.mark.parametrize("game", ["bobail", "three-pebbles"])
@pytest.mark.parametrize("series", [1, 4])
def test_a_class_plays_alike_in_this_process_on_any_threads_and_from_its_file(game, series):
    Path("mine.py").write_text(CURIOUS)
    Path("saved").mkdir()
    from_file = {"type": "python", "name": "mine", "file": "mine.py"}
    results = tournoi.run(config_for(game, from_file, games=12, series=series), out="file")
    assert results.standings()["forfeits"].sum() == 0
    saved = take_saved()
    assert len(saved) == 12 // series and all(text[0] == str(series) for text in saved.values())
    for threads in (1, 3):
        config = config_for(game, games=12, series=series)
        agents = {"mine": imported("mine.py").Curious}
        tournoi.run(config, agents, threads=threads, out=str(threads))
        assert Path(f"{threads}/games.jsonl").read_text() == Path("file/games.jsonl").read_text()
        assert take_saved() == saved


BROKEN = """
import sys
import tournoi

class Broken(tournoi.Agent):
    def choose(self, turn):
        if turn.seat == 1:
            {}
        return turn.legal[0]
"""


@pytest.mark.parametrize(
    ("faulty_line", "cause", "trace"),
    [
        ("1 / 0", "raised ZeroDivisionError: `division by zero`", "1 / 0"),
        ("sys.exit(3)", "raised SystemExit: `3`", "sys.exit(3)"),
        ("self.choose(turn)", "raised RecursionError", "self.choose(turn)"),
        ("return None", "played the illegal move `None`", ""),
    ],
)
def test_a_fault_forfeits_that_game_and_keeps_its_traceback(faulty_line, cause, trace):
    Path("mine.py").write_text(BROKEN.format(faulty_line))
    from_file = {"type": "python", "file": "mine.py"}
    for agent in (imported("mine.py").Broken, from_file):
        (group,) = tournoi.run(config_for("bobail"), {"mine": agent}).feedback("mine").forfeits
        assert group["count"] == 3 and group["examples"][0]["cause"].startswith(cause)
        assert trace in group["examples"][0]["stderr"]


def test_a_class_of_files_has_clocks_and_survives_bad_submissions():
    Path("class").mkdir()
    for name, code in {
        "random": BROKEN.format("print('hello')"),
        "helped": "import helper\n" + BROKEN.format("helper.ok"),
        "slow": BROKEN.format("import time; time.sleep(60)"),
        "unfinished": "def (",
        "twins": BROKEN.format("pass") + "class Twin(tournoi.Agent): pass",
    }.items():
        Path(f"class/{name}.py").write_text(code)
    Path("class/helper").mkdir()
    Path("class/helper/__init__.py").write_text("ok = True")
    Path("json.py").write_text("raise SystemExit")
    each = {"type": "python", "each": "class/*.py", "clock_ms": 1000, "retire_after": 2}
    each["files"] = ["class/helper"]
    results = tournoi.run(config_for("bobail", each, games=2, format="gauntlet"))
    forfeits = dict(results.standings()[["name", "forfeits"]].values)
    expected = {"random": 0, "random.py": 0, "helped": 0, "slow": 1, "twins": 2, "unfinished": 2}
    assert forfeits == expected
    assert "several agents (Broken, Twin)" in str(results.feedback("twins"))
    assert "SyntaxError" in str(results.feedback("unfinished"))
    chosen = {"type": "python", "file": "class/twins.py", "class": "Broken"}
    assert tournoi.run(config_for("bobail", chosen)).standings()["forfeits"].sum() == 0


@pytest.mark.parametrize(
    "code",
    [
        "turn.ask('alpha-beta:book=true')",
        "turn.sample().ask('random')",
        "import os; os.environ.clear(); turn.ask('mcts')",
        "tournoi.solve('three-pebbles')",
        "tournoi.run('bobail', {'a': 'tree'})",
    ],
)
def test_a_hand_in_gets_bundled_agents_only_with_the_key(code):
    Path("class").mkdir()
    Path("class/copy.py").write_text(BROKEN.format(code))
    each = {"type": "python", "each": "class/*.py"}
    refused = tournoi.run(config_for("bobail", each, games=2))
    assert "bundled_agents = true" in str(refused.feedback("copy"))
    Path("class/copy.py").write_text(BROKEN.format("turn.ask('random')"))
    allowed = tournoi.run(config_for("bobail", {**each, "bundled_agents": True}, games=2))
    assert allowed.standings()["forfeits"].sum() == 0


def test_a_python_without_the_package_is_told_how_to_get_it():
    venv.create("bare")
    Path("mine.py").write_text(CURIOUS)
    agent = {"type": "python", "file": "mine.py", "python": "bare/bin/python"}
    with pytest.raises(tournoi.InputError, match=r"bare/bin/python -m pip install \."):
        tournoi.run(config_for("bobail", agent))


def test_the_installed_command_plays_a_file_with_its_own_interpreter():
    Path("mine.py").write_text(BROKEN.format("pass"))
    Path("c.toml").write_text("game.type = 'bobail'\nagents = [{type='python', file='mine.py'}]")
    command = Path(sys.executable).with_name("tournoi")
    done = subprocess.run(
        [command, "run", "c.toml", "--json"], capture_output=True, env={}, check=True
    )
    assert json.loads(done.stdout)["points"][0]["standings"][0]["forfeits"] == 0
    failed = subprocess.run([command, "run", "absent.toml"], capture_output=True, check=False)
    assert failed.returncode == 1 and b"absent.toml" in failed.stderr


def test_a_sample_says_nothing_of_the_hidden_hand():
    start = tournoi.game("three-pebbles", starter=1).start()
    samples = [
        [tournoi.Turn.at(start.play(hand), seed).sample() for seed in range(30)] for hand in "03"
    ]
    assert samples[0] == samples[1] and all(state.moves == [] for state in samples[0])
    assert {state.view(1)["hand"] for state in samples[0]} == {0, 1, 2, 3}


class Counting(tournoi.Agent):
    def __init__(self, step):
        self.step = step
        self.moves = []

    def choose(self, turn):
        self.moves.append(turn.seat)
        return turn.legal[self.step * len(self.moves) % len(turn.legal)]


def test_every_form_of_agent_is_taken_and_an_instance_is_copied():
    instance = Counting(1)
    forms = [instance, lambda: Counting(1)]
    first, second = (tournoi.run(config_for("bobail"), {"a": agent}).summary for agent in forms)
    assert first == second and instance.moves == []
    others = {"f": lambda turn: turn.legal[0], "t": "mcts:playouts=2", "d": {"type": "tree"}}
    assert len(tournoi.run(config_for("bobail"), others).standings()) == 4
    for wrong, message in [
        (3, "is not an agent"),
        (Counting, "needs arguments"),
        (dict, "subclass"),
    ]:
        with pytest.raises(tournoi.InputError, match=message):
            tournoi.run(config_for("bobail"), {"a": wrong})
    with pytest.raises(tournoi.InputError, match="`a`: playots: .* `playouts`"):
        tournoi.run(config_for("bobail"), {"a": "mcts:playots=1"})


def test_a_stored_run_notices_that_an_agent_has_changed():
    for _ in range(2):
        tournoi.run(config_for("bobail"), {"a": Counting(1)}, out="run")
    with pytest.raises(tournoi.ConflictError, match="`a` has changed"):
        tournoi.run(config_for("bobail"), {"a": Counting(2)}, out="run")
    redone = tournoi.run(config_for("bobail"), {"a": Counting(2)}, out="run", redo="a")
    assert redone.summary == tournoi.run(config_for("bobail"), {"a": Counting(2)}).summary


def test_what_cannot_be_saved_ends_the_run():
    class Unlucky(Counting):
        def end_series(self, label):
            raise OSError("the disk is full")

    with pytest.raises(tournoi.AgentError, match="the disk is full"):
        tournoi.run(config_for("bobail"), {"a": Unlucky(1)})
