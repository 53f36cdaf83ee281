"""A changed agent never gets its old results, and results never lose their games."""

import copy
import gc
import multiprocessing
import pickle
import random
import sys
from pathlib import Path

import pytest
import tournoi
from sklearn.neighbors import KNeighborsClassifier

AGENTS = {
    "helper": """
def helper(turn): return turn.legal[PLACE]
def agent(turn): return helper(turn)""",
    "closure": """
def make(place): return lambda turn: turn.legal[place]
agent = make(PLACE)""",
    "cached method": """
class agent(tournoi.Agent):
    @functools.cache
    def place(self): return PLACE
    def choose(self, turn): return turn.legal[self.place()]""",
    "slots": """
class Slotted(tournoi.Agent):
    __slots__ = ("place",)
    def choose(self, turn): return turn.legal[self.place]
agent = Slotted(); agent.place = PLACE""",
    "bound method": """
class Chooser:
    def choose(self, turn): return turn.legal[self.place]
chooser = Chooser(); chooser.place = PLACE; agent = chooser.choose""",
    "object with a lambda": """
class Table(tournoi.Agent):
    def predict(self): pass
    def choose(self, turn): return turn.legal[self.place if self.games > 1 else 0]
    def begin(self, briefing): self.games = briefing.game
    def end_series(self, label): print(file=open("saved", "a"))
agent = Table(); agent.place = PLACE; agent.extras = {lambda: 0, "a", "b"}""",
}


def run(agent, **options):
    settings = {"match.games": 6, "match.series": 3}
    return tournoi.run("three-pebbles", {"mine": agent}, set=settings, out="run", **options)


def define(code, place):
    names = {"PLACE": place, "__name__": "mine"}
    exec("import functools, tournoi" + code, names)  # noqa: S102
    return names["agent"]


@pytest.mark.parametrize("kind", AGENTS)
def test_an_agent_resumes_only_while_it_plays_alike(kind):
    first = run(define(AGENTS[kind], 0))
    Path("saved").write_text("")
    assert run(define(AGENTS[kind], 0)).summary == first.summary
    assert Path("saved").read_text() == ""
    with pytest.raises(tournoi.ConflictError, match="`redo` the name `mine`"):
        run(define(AGENTS[kind], -1))
    assert run(define(AGENTS[kind], -1), redo="mine").summary != first.summary


def test_an_agent_that_ignores_its_seed_resumes_by_its_version():
    def agent(turn):
        return random.choice(turn.legal)

    agent.version = 1
    assert run(agent).summary == run(agent).summary
    agent.version = 2
    with pytest.raises(tournoi.ConflictError, match="was 1, and is now 2"):
        run(agent)


def test_a_classifier_resumes_unless_it_has_learnt_something_else():
    game = tournoi.game("bobail")
    data = tournoi.generate(game, set={"match.games": 20})
    rows, labels = data[game.feature_names].values, data["label"]

    def play(model):
        return tournoi.run(game, {"knn": model}, set={"match.games": 2}, out="run")

    model = KNeighborsClassifier().fit(rows, labels)
    assert play(model).summary == play(model).summary
    with pytest.raises(tournoi.ConflictError, match="`redo` the name `knn`"):
        play(KNeighborsClassifier().fit(rows, 1 - labels))


def test_a_tuning_resumes_only_while_its_rival_plays_alike():
    config = {
        "seed": 1,
        "game": {"type": "three-pebbles"},
        "agents": [{"type": "flat-mc", "playouts": 1}],
        "tune": {"games": 100, "agents.flat-mc.playouts": {"min": 1, "max": 9}},
    }

    def tune(place):
        return tournoi.tune(config, {"rival": define(AGENTS["closure"], place)}, out="tuned")

    assert tune(0) == tune(0)
    with pytest.raises(tournoi.ConflictError, match="`rival` has changed"):
        tune(-1)


def play_somewhere(seed):
    return tournoi.run("three-pebbles", seed=seed, set={"match.games": 5})


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda results: pickle.loads(pickle.dumps(results))]
)
def test_a_copy_of_results_has_the_games(duplicate):
    results = duplicate(play_somewhere(1))
    gc.collect()
    assert len(results.games()) == 5
    (folder,) = results.folders
    del results
    assert not folder.exists()


def random_games(_):
    state = tournoi.game("bobail").start()
    while state.mover:
        state = state.play(state.ask("random"))
    return tuple(state.moves), tournoi.run(UNSEEDED).summary["seed"]


UNSEEDED = {"game": {"type": "bobail"}, "match": {"games": 1}, "agents": [{"type": "random"}]}


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_forked_workers_play_their_own_games_and_return_them():
    random_games(0)
    with multiprocessing.get_context("fork").Pool(4, maxtasksperchild=1) as pool:
        moves, seeds = zip(*pool.map(random_games, range(4), 1))
        returned = pool.map(play_somewhere, range(2))
    assert len(set(moves)) == len(set(seeds)) == 4
    assert [len(results.games()) for results in returned] == [5, 5]


EXTENDED = {"match.games": 9, "match.series": 3}


def test_results_never_show_the_games_of_a_later_redo():
    first = run(define(AGENTS["helper"], 0))
    run(define(AGENTS["helper"], 0))
    assert len(first.games()) == 6
    tournoi.run("three-pebbles", {"mine": define(AGENTS["helper"], 0)}, out="run", set=EXTENDED)
    assert len(first.games()) == 9
    changed = {"mine": define(AGENTS["helper"], -1)}
    tournoi.run("three-pebbles", changed, out="run", set=EXTENDED, redo="mine")
    with pytest.raises(tournoi.ConflictError, match="other games"):
        first.games()
