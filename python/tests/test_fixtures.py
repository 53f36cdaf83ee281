"""What an earlier release of the package stored must open in this one. The fixtures are frozen."""

import importlib
import json
import pickle
import shutil
import sys
from pathlib import Path

import pytest
import tournoi

DATA = Path(__file__).resolve().parents[2] / "tests/data"


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    """Copies a fixture to the working folder, and gives the module that has made it."""

    def copy(name):
        shutil.copytree(DATA / name, tmp_path, dirs_exist_ok=True)
        monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module("contest")

    yield copy
    del sys.modules["contest"]


def scores(summary):
    return [[(row["name"], row["score"]) for row in own["standings"]] for own in summary["points"]]


@pytest.mark.parametrize("name", ["format-2-python", "format-3-python"])
def test_a_run_opens_resumes_and_extends(frozen, name):
    contest, games = frozen(name), Path("run/games.jsonl")
    stored = games.read_text()
    summary = json.loads(Path("run/summary.json").read_text())
    assert scores(tournoi.load("run").summary) == scores(summary)
    games.write_text(stored.splitlines(keepends=True)[0])
    contest.run(2)
    assert games.read_text() == stored
    contest.run(4)
    assert games.read_text() == Path("extended.jsonl").read_text()


def test_pickled_states_open(frozen):
    contest = frozen("format-2-python")
    assert pickle.loads(Path("states.pickle").read_bytes()) == contest.states()


def test_pickled_environments_go_on_as_new_ones_do(frozen):
    def go_on(batch, gym, zoo, state):
        rewards = [batch.step(batch.random_actions()).rewards.tolist() for _ in range(30)]
        observation, *_ = gym.step(gym.action_masks().argmax())
        zoo.step(2)
        return rewards, observation.tolist(), zoo.last()[0]["observation"].tolist(), state.view(2)

    contest = frozen("format-3-python")
    stored = pickle.loads(Path("pickles.pickle").read_bytes())
    assert go_on(*stored) == go_on(*contest.pickled())
