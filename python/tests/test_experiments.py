import json
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import tournoi
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

ROOT = Path(__file__).resolve().parents[2]


def python(*words):
    return subprocess.run(
        [sys.executable, *words], capture_output=True, text=True, check=True
    ).stdout


class Uniform(tournoi.Agent):
    def choose(self, turn):
        return turn.rng.choice(turn.legal)


class Stated(Uniform):
    def policy(self, turn):
        return dict.fromkeys(turn.legal, 1)


def test_results_are_those_of_the_command_line():
    results = tournoi.run("sweep", set={"match.games": 6}, out="run")
    command = ["-m", "tournoi", "run", "sweep", "--set", "match.games=6"]
    assert results.summary == json.loads(python(*command, "--json"))
    assert str(results) == python(*command).rstrip("\n")
    loaded = tournoi.load("run")
    assert loaded.summary == results.summary and loaded.games().equals(results.games())
    assert set(results.summary["points"][0]["params"]) < set(results.standings().columns)


def test_frames_have_a_row_for_each_agent_game_and_move():
    config = {"game": {"type": "three-pebbles", "players": 3}, "match": {"opening_moves": 2}}
    results = tournoi.run(config, {"<b>": Uniform, "tree": "tree", "x": "random"}, seed=2**64 - 1)
    standings, games, moves = results.standings(), results.games(), results.moves()
    wins = dict(standings[["agent", "wins"]].values)
    assert games["winning_agent"].value_counts().to_dict() == wins
    by_game = moves.groupby("game")
    assert by_game["round"].max().tolist() == games["length"].tolist()
    assert by_game["move"].agg(list).tolist() == games["moves"].tolist()
    assert set(moves.groupby(["game", "round", "seat"]).size()) == {2}
    assert all(
        games["seats"][row.game - 1][row.seat - 1] == row.agent for row in moves.itertuples()
    )
    assert moves["opening"].sum() == 200
    assert "<td>&lt;b&gt;</td>" in results._repr_html_()


def test_a_temporary_folder_goes_with_its_results():
    (folder,) = tournoi.run("single").folders
    assert not folder.exists()
    with pytest.raises(tournoi.UnsupportedError, match="not kept"):
        tournoi.run("single", keep_games=False).games()


def test_a_class_is_graded_exactly_if_it_states_its_policy():
    exact = tournoi.grade("three-pebbles", Stated)
    assert exact.exact and exact.best_response_score == pytest.approx(0.7559, abs=1e-4)
    sampled = tournoi.grade("three-pebbles", Uniform, explain=True)
    assert not sampled.exact and sampled.low < exact.best_response_score < sampled.high
    assert "cannot be right" in str(sampled) and len(sampled["agents"]) == 1
    searched = tournoi.grade("bobail:pawns=1", Uniform, nodes=100)
    assert searched.blunders >= searched.proven_blunders and searched.blunders > 0
    tournoi.solve("bobail", pawns=1)
    assert tournoi.grade("bobail:pawns=1", Uniform).blunders > 0


def score(results, name):
    return results.standings().set_index("agent")["score"][name]


@pytest.mark.parametrize(("name", "least"), [("bobail", 0.9), ("three-pebbles", 0.65)])
def test_data_becomes_a_player_by_either_learner(name, least):
    game = tournoi.game(name)
    data = tournoi.generate(game)
    assert tournoi.train(data, "m.json", "tree", max_depth=8).model["decisions"][0][1] == "tree"
    fitted = DecisionTreeClassifier(max_depth=8).fit(data[game.feature_names].values, data["label"])
    for agent in ("model:model=m.json", fitted):
        assert score(tournoi.run(game, {"hero": agent}, set={"match.games": 600}), "hero") > least


def test_a_classifier_may_use_some_features_for_one_decision():
    guesses = tournoi.generate("three-pebbles").query("decision == 'guess'")[:3000]
    fitted = LinearSVC().fit(guesses[["middle_total", "hand"]], guesses["label"])
    agent = tournoi.Classifier(guess=fitted)
    assert score(tournoi.run("three-pebbles", {"hero": agent}), "hero") > 0.55
    with pytest.raises(tournoi.InputError, match="has been fitted"):
        tournoi.run("bobail", {"hero": LinearSVC()})


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        (lambda: tournoi.run("round-robbin"), ValueError, "did you mean `round-robin`"),
        (lambda: tournoi.run({"game": {"type": "bobail"}}), ValueError, "agents"),
        (lambda: tournoi.run("bobail", set={"match.games": 0}), ValueError, "must be from 1"),
        (lambda: tournoi.run("bobail", {"random": Uniform}), ValueError, "duplicate agent name"),
        (lambda: tournoi.run("bobail", threads=0), ValueError, "threads"),
        (lambda: tournoi.run("bobail", seed=-1), ValueError, "seed"),
        (lambda: tournoi.run("bobail", shard=(3, 2)), ValueError, "shard"),
        (lambda: tournoi.run("human"), ValueError, "a human cannot"),
        (lambda: tournoi.load("absent"), ValueError, "not a run folder"),
        (lambda: tournoi.train("absent.csv", "m.json"), OSError, "absent.csv"),
        (lambda: tournoi.train("a.csv", "m.json", depth=3), ValueError, "max_depth"),
        (lambda: tournoi.train("a.csv", "m.json", "forest"), ValueError, "naive-bayes"),
        (lambda: tournoi.generate("bobail", teacher="x"), ValueError, "no agent is named"),
        (lambda: tournoi.grade("bobail", samples=1), ValueError, "samples"),
        (lambda: tournoi.solve("three-pebbles", effort=float("nan")), ValueError, "effort"),
    ],
)
def test_bad_input_raises_the_command_lines_message(wrong, error, message):
    with pytest.raises(error, match=message) as caught:
        wrong()
    assert isinstance(caught.value, tournoi.TournoiError)


ENDLESS = """
import signal
import tournoi

# A shell starts a background job with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

def stuck(turn):
    while True:
        pass

try:
    tournoi.run("bobail", {agents}, set={{"match.games": 10**9}}, out="run", progress=True)
except KeyboardInterrupt:
    print(tournoi.run("bobail", {agents}, set={{"match.games": 1}}, out="run"))
"""


@pytest.mark.parametrize("agents", ['{"a": "mcts"}', '{"a": stuck}'])
def test_a_long_call_shows_progress_stops_on_ctrl_c_and_lets_go_of_its_folder(agents):
    script = ENDLESS.format(agents=agents)
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        try:
            shown = b""
            while b"/1,000,000,000 games" not in shown:
                shown += process.stderr.read(1) or pytest.fail(shown.decode())
            process.send_signal(signal.SIGINT)
            # The second call gets past the lock, and finds a larger run.
            assert b"is now lower" in process.communicate(timeout=120)[1]
        finally:
            process.kill()


def test_other_threads_run_during_a_long_call():
    Path("wait.sh").write_text("touch asked; until [ -e go ]; do sleep 0.01; done")
    bot = {"type": "external", "command": ["sh", "wait.sh"], "timeout_ms": 60_000}

    def answer():
        while not Path("run/run.json").exists():
            pass
        Path("go").touch()

    threading.Thread(target=answer, daemon=True).start()
    results = tournoi.run("bobail", {"bot": bot}, set={"match.games": 1}, out="run")
    assert results.games()["forfeit"][0].startswith("exited")


@pytest.mark.parametrize(
    ("package", "call"),
    [
        ("pandas", "tournoi.run('single').standings()"),
        ("numpy", "tournoi.batch('bobail', 1)"),
        ("pettingzoo", "tournoi.env('bobail')"),
        ("gymnasium", "tournoi.gym_env('bobail')"),
    ],
)
def test_a_missing_extra_is_named(package, call):
    script = f"import sys; sys.modules['{package}'] = None; import tournoi; print('in'); {call}"
    with pytest.raises(subprocess.CalledProcessError) as caught:
        python("-c", script)
    assert caught.value.stdout == "in\n" and f"tournoi[{package}]" in caught.value.stderr


@pytest.mark.parametrize(
    ("example", "name"),
    [("minimax", "minimax"), ("self_play", "learner"), ("own_rewards", "learner")],
)
def test_the_examples_beat_random_at_bobail(example, name):
    shown = python(ROOT / f"python/examples/{example}.py")
    assert float(re.search(rf"1  {name} .*? ([\d.]+)%", shown)[1]) > 90


def test_the_forest_keeps_a_secret_once_it_guesses_at_random():
    greedy, randomized = map(
        float, re.findall(r"([\d.]+)%", python(ROOT / "python/examples/forest.py"))
    )
    assert greedy > 70 and randomized < 58


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "tests/data/docs-0.1/README.md",
        "tests/data/docs-0.1/python.md",
    ],
)
def test_the_docs_run_as_printed(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    Path("page.py").write_text("".join(blocks))
    assert "mine" in python("page.py")


def test_a_class_is_tuned_through_its_constructor(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "import tournoi\n"
        "class Mine(tournoi.Agent):\n"
        "    def __init__(self, care=0):\n"
        "        self.care = care\n"
        "    def choose(self, turn):\n"
        "        is_careful = turn.rng.random() < self.care\n"
        "        hopeless = turn.legal[0 if turn.view['phase'] == 'hand' else -1]\n"
        "        return turn.ask('tree') if is_careful else hopeless\n"
    )
    config = {
        "seed": 1,
        "game": {"type": "three-pebbles"},
        "agents": [
            {"type": "python", "file": str(file), "params": {"care": 0}},
            {"type": "random"},
        ],
        "tune": {"games": 100, "agents.python.params.care": {"min": 0.0, "max": 1.0}},
    }
    tuning = tournoi.tune(config)
    assert tuning["gained"], tuning
    assert tuning["best"]["agents.python.params.care"] > 0.6
