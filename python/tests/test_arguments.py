"""Every argument of the package, with numpy's integers and with values that are wrong."""

import contextlib
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import tournoi

SMALL = {"seed": 1, "game": "three-pebbles:pebbles=1", "match": {"games": 2}}
SMALL["agents"] = [{"type": "flat-mc", "playouts": 1}, {"type": "random"}]
TUNED = {**SMALL, "tune": {"games": 200, "agents.flat-mc.playouts": {"min": 1, "max": 3}}}
PLAYED = {"agents": {}, "set": {"game.pebbles": 1}, "seed": 1, "threads": 1, "progress": False}
WRONG = [
    *[None, -1, 2**70, 1.5, float("nan"), True, "", "x", "\0", "\ud800", b"x", object(), int],
    *[[], [None], [[1], 2], (1, 2), {}, {1: 2}, {"x": object()}, {"type": 1}, {1}, np.ones((2, 2))],
]


def started_gym():
    env = tournoi.gym_env("three-pebbles")
    env.reset(seed=1)
    return env


def results():
    return tournoi.run(SMALL)


def state():
    return tournoi.game("three-pebbles").start(1)


def method(make, name):
    return lambda **arguments: getattr(make(), name)(**arguments)


def with_data(function, **arguments):
    tournoi.run(SMALL, out="run")
    tournoi.generate("three-pebbles", "data.csv", set={"match.games": 20})
    return function(**arguments)


CALLS = {
    "run": (tournoi.run, {"config": SMALL, **PLAYED, "redo": (), "shard": (1, 1), "out": None}),
    "agent": (lambda agent: tournoi.run(SMALL, {"me": agent}), {"agent": "tree"}),
    "key": (lambda value: tournoi.run(SMALL, set={"match.games": value}), {"value": 2}),
    "table": (lambda **tables: tournoi.run(tables), {**SMALL, "sweep": {"game.players": [2]}}),
    "grade": (
        tournoi.grade,
        {
            "config": {**SMALL, "agents": [{"type": "random"}]},
            "agent": None,
            "samples": 100,
            "nodes": 100,
        },
    ),
    "tune": (tournoi.tune, {"config": TUNED, **PLAYED, "out": None}),
    "generate": (tournoi.generate, {"config": SMALL, **PLAYED, "teacher": None, "out": None}),
    "train": (
        partial(with_data, tournoi.train),
        {"data": "data.csv", "out": "m.json", "model": "tree", "max_depth": 2},
    ),
    "load": (partial(with_data, tournoi.load), {"folder": "run", "game": None}),
    "rate": (
        lambda source, anchor: tournoi.rate(results(), source, anchor=anchor),
        {"source": [], "anchor": None},
    ),
    "solve": (tournoi.solve, {"game": "three-pebbles", "pebbles": 1, "effort": 1, "threads": 1}),
    "game": (lambda source, **keys: tournoi.game(source, **keys), {"source": "bobail", "pawns": 2}),
    "env": (tournoi.env, {"game": "bobail", "render_mode": None, "max_turns": 5}),
    "gym_env": (tournoi.gym_env, {"game": "bobail", "opponents": "random", "seat": 1}),
    "batch": (
        tournoi.batch,
        {"game": "bobail", "games": 2, "opponents": "random", "seat": 1, "seed": 1},
    ),
    "classifier": (tournoi.Classifier, {"model": None, "temperature": 1}),
    "turn": (tournoi.Turn.at, {"state": state(), "seed": 1}),
    "turn.ask": (method(lambda: tournoi.Turn.at(state()), "ask"), {"agent": "random"}),
    "start": (tournoi.game("bobail").start, {"seed": 1}),
    "at": (tournoi.game("three-pebbles").at, {"position": "2/1 1", "seed": 1}),
    "play": (state().play, {"move": 1}),
    "view": (state().view, {"seat": 1}),
    "ask": (state().ask, {"agent": "random", "seed": 1}),
    "chance": (tournoi.Chance, {"seed": 1}),
    "below": (tournoi.Chance(1).below, {"n": 2}),
    "pick": (tournoi.Chance(1).pick, {"items": ["a"]}),
    "weighted": (tournoi.Chance(1).weighted, {"weights": [1]}),
    "feedback": (method(results, "feedback"), {"agent": "random"}),
    "review": (method(results, "review"), {"number": 1}),
    "mistakes": (method(results, "mistakes"), {"nodes": 100, "threads": 1}),
    "save": (method(lambda: results().charts(), "save"), {"folder": Path("charts")}),
    "env.reset": (tournoi.env("bobail").reset, {"seed": 1}),
    "env.step": (method(lambda: tournoi.env("three-pebbles"), "step"), {"action": 1}),
    "env.observe": (tournoi.env("bobail").observe, {"agent": "player_1"}),
    "gym.reset": (started_gym().reset, {"seed": 1}),
    "gym.step": (method(started_gym, "step"), {"action": 1}),
    "batch.reset": (tournoi.batch("bobail", 1).reset, {"seed": 1}),
    "batch.step": (method(lambda: tournoi.batch("three-pebbles", 1), "step"), {"actions": [1]}),
}


def with_numpy(value):
    if isinstance(value, dict):
        return {key: with_numpy(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(map(with_numpy, value))
    return np.int32(value) if type(value) is int else value


@pytest.mark.parametrize("name", sorted(CALLS.keys() - {"classifier"}))
def test_numpys_integers_work_as_pythons_do(name):
    function, arguments = CALLS[name]
    assert type(function(**with_numpy(arguments))) is type(function(**arguments))


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_argument_raises_only_tournois_errors(name):
    function, arguments = CALLS[name]
    others = []
    for key in arguments:
        for value in WRONG:
            try:
                with contextlib.suppress(tournoi.TournoiError):
                    function(**{**arguments, key: value})
            except Exception as error:  # noqa: BLE001
                others.append(f"{key}={value!r}: {error!r}")
    assert not others, "\n".join(others)
