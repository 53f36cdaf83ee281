"""Sweeping a class, rating its versions, and finding out why it loses."""

import logging
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import tournoi


class Careful(tournoi.Agent):
    def __init__(self, care=0.5):
        self.care = care

    def choose(self, turn):
        return careful(turn, self.care)


def careful(turn, care=0.5):
    if turn.rng.random() < care:
        return turn.rng.choice(turn.legal)
    return turn.legal[0 if turn.view["phase"] == "hand" else -1]


def config(games=200, **tables):
    agents = [{"type": "random"}]
    return {
        "seed": 1,
        "game": "three-pebbles",
        "match": {"games": games},
        "agents": agents,
        **tables,
    }


def scores(results):
    return results.standings().query("agent == 'me'")["score"].tolist()


@pytest.mark.parametrize("key", ["agents.me.care", "agents.me.params.care"])
@pytest.mark.parametrize("agent", [Careful, partial(Careful, care=0.2), careful])
def test_an_agent_is_swept_and_set_through_its_arguments(agent, key):
    swept = config(sweep={key: np.array([0.0, 1.0])})
    results = tournoi.run(swept, {"me": agent}, out="run")
    hopeless, even = scores(results)
    assert hopeless < 0.15 and even > 0.4
    assert results.summary["best_points"][0]["params"] == {key: 1.0}
    assert tournoi.run(swept, {"me": agent}, out="run").summary == results.summary
    given = tournoi.run(config(), {"me": Careful(0.9)})
    assert scores(tournoi.run(config(), {"me": agent}, set={key: 0.9})) == scores(given)
    for table in [results.games(), results.moves(), results.gaps(), results.head_to_head()]:
        assert (table[key] == table["point"] - 1).all()


@pytest.mark.parametrize("key", ["agents.me.care", "agents.me.params.care"])
def test_a_class_is_tuned_in_the_process(key):
    tuned = config(tune={"games": 1500, key: {"min": 0, "max": 1}})
    tuning = tournoi.tune(tuned, {"me": Careful}, out="tuning")
    assert 0.7 < tuning.best[key] <= 1
    assert tournoi.tune(tuned, {"me": Careful}, out="tuning") == tuning


@pytest.mark.parametrize(("agent", "why"), [(Careful, "it takes `care`"), (Careful(), "instance")])
def test_a_key_that_the_agent_does_not_take_is_refused(agent, why):
    with pytest.raises(tournoi.InputError, match=why):
        tournoi.run(config(sweep={"agents.me.cure": [1, 2]}), {"me": agent})


WEIGHTS = {}


class FromFile(Careful):
    def __init__(self):
        self.care = float(Path("care.txt").read_text())


@pytest.mark.parametrize("kind", ["instance", "global", "file", "array"])
def test_checkpoints_under_one_name_are_told_apart(kind):
    def checkpoint(care):
        WEIGHTS["care"] = care
        Path("care.txt").write_text(str(care))
        array = np.array([care])
        return {
            "instance": Careful(care),
            "global": lambda turn: careful(turn, WEIGHTS["care"]),
            "file": FromFile,
            "array": lambda turn: careful(turn, array[0]),
        }[kind]

    for seed, (folder, care) in enumerate([("v1", 0.3), ("v2", 1.0), ("again", 0.3)]):
        tournoi.run(config(), {"me": checkpoint(care)}, out=folder, seed=seed)
    standings = tournoi.rate("v1", "v2", "again", anchor="random").standings().set_index("agent")
    assert standings["games"].to_dict() == {"me@v1": 400, "me@v2": 200, "random": 600}
    assert standings["elo"]["me@v1"] < standings["elo"]["me@v2"]


class Stated(Careful):
    version = 1


class Reading(Careful):
    def __init__(self, file):
        self.care = float(Path(file).read_text())


def test_arguments_tell_versions_apart_however_they_are_given(caplog):
    def versions(*runs):
        return len(tournoi.rate(*runs).standings()) - 1

    def run(agent, **keys):
        keys = {f"agents.me.{key}": value for key, value in keys.items()}
        return tournoi.run(config(4), {"me": agent}, set=keys)

    assert versions(run(Careful), run(Careful, care=0.5), run(partial(Careful, care=0.5))) == 1
    assert versions(run(Careful, care=1), run(Careful, care=1.0)) == 1
    assert versions(run(Stated(0)), run(Stated(1)), run(Stated(1))) == 2
    assert versions(run(partial(Stated, care=0)), run(Stated, care=1)) == 2
    runs = []
    for care in ["0", "1"]:
        Path("care.txt").write_text(care)
        runs.append(run(Reading, file="care.txt"))
    caplog.clear()
    assert versions(runs) == 2 and "state a `version`" in caplog.text


def test_results_and_frames_are_rated(caplog):
    results = tournoi.run(config(), {"me": Careful})
    rows = results.games().explode(["seats", "payoffs"])
    table = rows.rename(columns={"seats": "agent", "payoffs": "payoff"})[
        ["game", "agent", "payoff"]
    ]
    for source in [results, table, table.set_index("game"), [results]]:
        ratings = tournoi.rate(source)
        assert ratings.standings()["elo_high"].tolist() == results.standings()["elo_high"].tolist()
        assert ratings.gaps().equals(results.gaps().drop(columns="point"))
    assert ratings.head_to_head()["score"].sum() == pytest.approx(1)
    strangers = pd.DataFrame({"game": [1, 1], "agent": ["x", "y"], "payoff": [1, 0]})
    assert tournoi.rate(results, strangers).groups[1] == ["x", "y"] and "never met" in caplog.text
    with pytest.raises(tournoi.InputError, match="frame-1.*`payoff` is missing"):
        tournoi.rate(strangers.drop(columns="payoff"))


def test_mistakes_come_as_frames():
    tournoi.solve("bobail", pawns=1)
    results = tournoi.run("bobail:pawns=1", set={"match.games": 10}, seed=1, out="run")
    mistakes, grade = results.mistakes(), tournoi.grade(results)
    assert grade == tournoi.grade("run")
    assert len(mistakes) == grade.by_agent()["blunders"].sum() > 0
    first = mistakes.iloc[0]
    review = results.review(first["game"])
    assert review["move"].tolist() == results.games()["moves"][first["game"] - 1]
    assert review[review["mistake"]].iloc[0]["better"] == first["better"]
    for row in grade.positions().itertuples():
        values = tournoi.game("bobail", pawns=1).at(row.position).values()
        assert np.sign(values[row.better[0]]) > np.sign(values[row.move])


@pytest.mark.parametrize(
    ("tables", "names"),
    [
        ({}, {"standings", "head-to-head", "seats", "lengths"}),
        ({"match": {"games": 20, "series": 5}}, {"learning-curves"}),
        ({"sweep": {"game.pebbles": [1, 2]}}, {"sweep", "standings-2"}),
        ({"sweep": {"game.pebbles": [1, 2], "game.players": [2, 3]}}, {"heat-map-1"}),
    ],
)
def test_charts_are_shown_and_saved_as_svg(tables, names):
    results = tournoi.run(config(20, **tables), {"<b> & 'me'": Careful})
    charts = results.charts()
    assert names <= charts.keys() and "<svg" in results._repr_html_()
    assert charts._repr_html_().count("<svg") == len(charts)
    for file in charts.save("charts"):
        assert ElementTree.parse(file).getroot().tag == "{http://www.w3.org/2000/svg}svg"
    first = ElementTree.fromstring(next(iter(charts.values()))._repr_svg_())
    assert any(name in "".join(first.itertext()) for name in ["<b> & 'me'", "Score of random"])


def test_a_warning_that_the_library_logs_reaches_the_logger(caplog):
    Path("bot.py").write_text(
        "import json, sys, time\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    if 'legal' in message: print(json.dumps({'move': message['legal'][0]}), flush=True)\n"
        "time.sleep(30)"
    )
    bot = {"type": "external", "command": ["python3", "bot.py"]}
    tournoi.run(config(2), {"bot": bot}, threads=1)
    warnings = [own.message for own in caplog.records if own.levelno == logging.WARNING]
    assert any("bot.py" in message for message in warnings), warnings


def test_a_function_with_a_whole_default_is_tuned_over_fractions():
    def agent(turn=None, care=1):
        return turn.ask("tree") if turn.rng.random() < care else turn.legal[0]

    ranges = {"tune.games": 100, "tune.agents.me.care": {"min": 0.0, "max": 1.0}}
    tuning = tournoi.tune("three-pebbles", {"me": agent}, seed=1, set=ranges)
    assert isinstance(tuning["best"]["agents.me.care"], float) and tuning["forfeits"] == 0
