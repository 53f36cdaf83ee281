import copy
import pickle
import random

import pytest
import tournoi

GAMES = ["bobail", "three-pebbles", "three-pebbles:pebbles=[1,3,2]"]


def random_game(state, seed=0):
    rng = random.Random(seed)
    yield state
    while state.mover is not None:
        state = state.play(rng.choice(state.legal))
        yield state


def perft(state, depth):
    return 1 if depth == 0 else sum(perft(state.play(move), depth - 1) for move in state.legal)


def test_a_game_is_the_same_however_it_is_written():
    game = tournoi.game("three-pebbles:players=3")
    assert game == tournoi.game("three-pebbles", players=3) != tournoi.game("three-pebbles")
    assert game == tournoi.game("three-pebbles:players=3", pebbles=(3, 3, 3), starter=None)
    assert pickle.loads(pickle.dumps(game)) == game and game.players == 3


def test_the_rules_are_the_real_ones():
    start = tournoi.game("bobail").start()
    assert (start.mover, start.payoffs, perft(start, 1)) == (1, None, 13)
    end = start.play("A1-D1").play("b2").play("E5-B5").play("B2-A1")
    assert (end.mover, end.legal, end.payoffs, end.winner) == (None, [], [1.0, 0.0], 1)
    assert start.position == "11111/...../..B../...../22222 1 p"


@pytest.mark.parametrize("name", GAMES)
def test_states_are_values(name):
    game = tournoi.game(name)
    states = list(random_game(game.start(seed=3)))
    assert states == list(random_game(game.start(seed=3))) and len(set(states)) == len(states)
    sampled = tournoi.Turn.at(states[1], seed=1).sample()
    placed = game.at(states[0].position)
    for state in [*states, *random_game(sampled), *random_game(placed)]:
        duplicate = pickle.loads(pickle.dumps(state))
        assert (duplicate, hash(duplicate), str(duplicate)) == (state, hash(state), str(state))
        assert copy.deepcopy(state).legal == state.legal
    with pytest.raises(AttributeError):
        states[0].mover = 2


def test_a_long_game_is_dropped_without_recursion():
    state = tournoi.game("three-pebbles", starter=1, max_stalled_rounds=100_000).start()
    while state.mover is not None:
        state = state.play("0").play("0").play("1").play("2")
    assert state.payoffs == [0.5, 0.5] and len(state.moves) == 400_000


def test_a_view_keeps_secrets_and_a_drawing_does_too():
    start = tournoi.game("three-pebbles", starter=1).start()
    low, high = start.play("0"), start.play(3)
    assert low != high and low.view(2) == high.view(2) and str(low) == str(high)
    assert (high.view(1)["hand"], high.view(2)["hand"]) == (3, None)
    assert "hides a hand" in str(high) and "\x1b" not in str(high)
    assert tournoi.game("bobail").start()._repr_html_().startswith("<pre")


def test_features_are_those_of_a_data_set():
    game = tournoi.game("bobail")
    state = game.start()
    rows = dict(zip(state.legal, state.features()))
    results = tournoi.run(game, set={"match.games": 1})
    first = tournoi.generate(results).iloc[0]
    assert rows[results.moves()["move"][0]] == first[game.feature_names].tolist()


def test_values_are_given_once_they_are_known():
    game = tournoi.game("bobail", pawns=1)
    state = game.at("1..../.B.../...../...../..2.. 2 b")
    assert state.value() is None
    tournoi.solve(game)
    assert [state.values()[move] for move in ("B2-A2", "B2-B1")] == [-1, -2]
    assert state.value() == state.values()[state.ask("perfect")]
    policy = tournoi.game("three-pebbles").start().policy()
    assert policy == pytest.approx(dict.fromkeys("0123", 0.25))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda start: tournoi.game("bobial"), "did you mean `bobail`"),
        (lambda start: tournoi.game("bobail", pawns=9), "must be from 1 to 5"),
        (lambda start: tournoi.game("bobail", pawns=object()), "object"),
        (lambda start: start.play("A1-C1"), "stops on D1"),
        (lambda start: start.play(None), "a move is a string"),
        (lambda start: start.view(0), "the seats are 1 to 2"),
        (lambda start: start.view(3), "the seats are 1 to 2"),
        (lambda start: start.game.at("x"), "a position looks like"),
        (lambda start: start.ask("mtcs"), "did you mean `mcts`"),
        (lambda start: list(random_game(start))[-1].play("A1-D1"), "after the end"),
        (lambda start: list(random_game(start))[-1].features(), "is over"),
    ],
)
def test_bad_input_raises_the_command_lines_message(wrong, message):
    with pytest.raises(ValueError, match=message):
        wrong(tournoi.game("bobail").start())
