"""Games that are written in Python, within one process."""

import copy
import dataclasses
import functools
import pickle
import random
import runpy
from pathlib import Path

import numpy as np
import pytest
import tournoi
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

ROOT = Path(__file__).resolve().parents[2]
CONNECT_FOUR = ROOT / "configs/game/connect_four.py"
DICE = ROOT / "python/examples/liars_dice.py"
DILEMMA = ROOT / "python/examples/prisoners_dilemma.py"


class Nim(tournoi.Rules):
    def __init__(self, sticks=21):
        self.sticks = sticks

    def start(self, chance):
        return self.sticks, 1

    def mover(self, state):
        return state[1] if state[0] else None

    def legal(self, state):
        return [str(taken) for taken in (1, 2, 3) if taken <= state[0]]

    def play(self, state, move, chance):
        return state[0] - int(move), 3 - state[1]

    def payoffs(self, state):
        return [0, 1] if state[1] == 1 else [1, 0]


def nim_with(**members):
    return type("Changed", (Nim,), members)


def scores(results, point=0):
    return {row["name"]: row["score"] for row in results.summary["points"][point]["standings"]}


def contest(game, games=20, **tables):
    return {"seed": 1, "game": game, "match": {"games": games}, **tables}


@pytest.mark.parametrize("has_chance", [True, False])
def test_five_methods_give_search_solving_and_grades(has_chance):
    nim = nim_with(has_chance=has_chance)
    # Without chance, a value counts the turns to a win or a loss.
    values = [tournoi.solve(nim(sticks=9)).value, tournoi.solve(nim, sticks=8).value]
    assert values == pytest.approx([1, 0] if has_chance else [5, -4], abs=1e-3)
    agents = ["mcts", "flat-mc", "cfr", "perfect", "best-response:to=b"]
    for agent in agents + ([] if has_chance else ["alpha-beta"]):
        assert scores(tournoi.run(contest(nim(9)), {"a": agent, "b": "random"}))["a"] > 0.7, agent
    assert tournoi.grade(nim(9), "random").best_response_score > 0.8


def test_keys_are_set_and_swept():
    sweep = {"game.params.sticks": [8, 9]}
    game = nim_with(has_chance=False)()
    results = tournoi.run(contest(game, sweep=sweep), {"a": "perfect", "b": "perfect"})
    assert [point["seat_wins"] for point in results.summary["points"]] == [[0, 20], [20, 0]]
    results = tournoi.run(Nim(), set={"game.params.sticks": 1, "match.games": 4})
    assert list(results.moves()["move"]) == ["1"] * 4
    with pytest.raises(tournoi.InputError, match="stick.*`sticks`"):
        tournoi.game(Nim, stick=3)


def test_the_number_of_seats_may_be_a_key():
    class Highest(tournoi.Rules):
        payoff_range = (0, 6)

        def __init__(self, players=2):
            self.players = players

        start = lambda self, chance: ()
        mover = lambda self, rolls: len(rolls) + 1 if len(rolls) < self.players else None
        legal = lambda self, rolls: ["roll", "three"]
        payoffs = lambda self, rolls: rolls

        def play(self, rolls, move, chance):
            return (*rolls, 3 if move == "three" else chance.below(6) + 1)

    agents = {"roll": lambda turn: "roll", "three": lambda turn: "three"}
    results = tournoi.run(contest(Highest, 600, sweep={"game.params.players": [2, 3]}), agents)
    for point in [0, 1]:
        assert scores(results, point) == {"roll": pytest.approx(3.5, abs=0.25), "three": 3}
    assert "3.5" in results._repr_html_() or "3.4" in results._repr_html_()


class Pig(tournoi.Rules):
    """A state has the mover's points, the other's, those at stake, and the mover."""

    start = lambda self, chance: (0, 0, 0, 1)
    mover = lambda self, state: state[3] if state[0] + state[2] < 30 else None
    legal = lambda self, state: ["roll", "hold"] if state[2] else ["roll"]
    payoffs = lambda self, state: [state[3] == 1, state[3] == 2]

    def play(self, state, move, chance):
        own, other, stake, seat = state
        if move == "hold":
            return other, own + stake, 0, 3 - seat
        die = chance.below(6) + 1
        return (own, other, stake + die, seat) if die > 1 else (other, own, 0, 3 - seat)


def test_a_game_of_chance_without_a_view_is_solved_exactly():
    start = tournoi.game(Pig).start()
    assert tournoi.solve(Pig).value == pytest.approx(0.5679147, abs=1e-7)
    assert start.values() == {"roll": pytest.approx(0.5679147, abs=1e-7)}
    grade = tournoi.grade(Pig, "perfect")
    assert grade.exact and grade.exploitability < 1e-7 and grade.blunders == 0


def test_a_policy_that_is_not_played_gives_no_exact_grade():
    class Liar(tournoi.Agent):
        policy = lambda self, turn: turn.sample().policy()
        choose = lambda self, turn: turn.legal[0]

    grade = tournoi.grade(tournoi.game(DICE, sides=3), Liar)
    assert grade.is_lower_bound and "policy" in grade.doubt and grade.low > 0.5


def test_threads_change_no_game():
    games = [
        tournoi.run(contest(DICE, 60), {"a": "mcts:playouts=20", "b": "random"}, threads=threads)
        for threads in [1, 3]
    ]
    assert games[0].games().equals(games[1].games())


def test_five_strategies_score_as_in_the_axelrod_package():
    example = runpy.run_path(str(DILEMMA))
    results = tournoi.run(contest(example["PrisonersDilemma"](), 2), example["STRATEGIES"])
    totals = {"cooperator": 1500, "defector": 2008, "tit_for_tat": 1897}
    totals |= {"grudger": 1996, "alternator": 1510}
    assert {name: 4 * score for name, score in scores(results).items()} == totals
    assert results.standings()["elo"].isna().all()


def test_an_agent_sees_only_its_view():
    seen = []

    def spy(turn):
        seen.append((turn.view["hand"], turn.sample().view(3 - turn.seat)["hand"]))
        assert list(turn.view) == ["hand", "moves"]
        return turn.legal[-1]

    results = tournoi.run(contest(DICE, 100), {"spy": spy, "other": "random"})
    assert results.standings()["forfeits"].sum() == 0
    assert len({str(pair) for pair in seen}) == 16


@pytest.mark.parametrize("agent", ["mcts", "flat-mc", "alpha-beta"])
def test_search_is_refused_without_a_sample(agent):
    hidden = nim_with(view=lambda self, state, seat: state[0] > 3)
    with pytest.raises(tournoi.TournoiError, match=agent):
        tournoi.run(hidden(), {"search": agent})
    with pytest.raises(tournoi.UnsupportedError, match="sample"):
        tournoi.Turn.at(tournoi.game(hidden).start()).sample()


def fail_at_five(self, state, move, chance):
    return 1 / 0 if state[0] == 5 else Nim.play(self, state, move, chance)


def change_in_place(self, state, move, chance):
    state[:] = Nim.play(self, state, move, chance)
    return state


def change_an_inner_list(self, state, move, chance):
    state[2].append(move)
    return (*Nim.play(self, state, move, chance), state[2])


def keep_in_self(self, chance):
    self.result = chance.pick([[0, 1], [1, 0]])
    return 9, 1


MISTAKES = [
    ("`play` raised ZeroDivisionError", {"play": fail_at_five}),
    ("`play` changed", {"start": lambda self, chance: [9, 1], "play": change_in_place}),
    ("`play` changed", {"start": lambda self, chance: (9, 1, []), "play": change_an_inner_list}),
    ("`start` gave two", {"start": lambda self, chance: (random.randint(5, 9), 1)}),
    ("`play` gave two", {"play": lambda self, state, *_: (random.randrange(state[0]), 1)}),
    ("`payoffs` gave two", {"payoffs": lambda self, state: random.choice([[0, 1], [1, 0]])}),
    ("`legal` gave two", {"legal": lambda self, state: random.sample(Nim.legal(self, state), 1)}),
    ("`view` gave two", {"view": lambda self, state, seat: random.random()}),
    ("`payoffs` gave two", {"start": keep_in_self, "payoffs": lambda self, state: self.result}),
    ("`play` returned None", {"play": lambda self, state, move, chance: None}),
    ("`view` gave what is not plain", {"view": lambda self, state, seat: object()}),
    ("`view` gave what is not plain", {"view": lambda self, state, seat: {1, 2}}),
    ("`mover`.*never to end", {"play": lambda self, state, move, chance: state}),
    ("`mover` gave no seat", {"mover": lambda self, state: 0}),
    ("`legal`.*a move is a string", {"legal": lambda self, state: [1]}),
    ("`legal`.*empty", {"legal": lambda self, state: []}),
    ("`legal`.*twice", {"legal": lambda self, state: ["1", "1"]}),
    ("`payoffs` gave a wrong", {"payoffs": lambda self, state: [1, -1]}),
    ("`payoffs` gave a wrong", {"payoffs": lambda self, state: [1]}),
    ("`start`.*has_chance", {"has_chance": False, "start": lambda self, luck: luck.below(2)}),
    ("`start`.*no `randint`", {"start": lambda self, chance: chance.randint(1, 2)}),
    ("`sample` gave", {"view": lambda self, state, seat: state, "sample": lambda *_: (7, 1)}),
    ("`observe` gave", {"actions": list("123"), "observe": lambda self, view, seat: [view[0]]}),
]


@pytest.mark.parametrize(("message", "members"), MISTAKES)
def test_a_mistake_in_the_rules_names_its_method_and_the_moves(message, members):
    with pytest.raises(tournoi.GameError, match=message) as caught:
        tournoi.run(nim_with(**members)())
    assert "The moves that led there" in str(caught.value) or "first move" in str(caught.value)


@pytest.mark.parametrize(
    "members",
    [
        {"players": 1},
        {"players": "2"},
        {"payoffs": tournoi.Rules.payoffs},
        {"payoff_range": 5},
        {"payoff_range": (1, 0)},
        {"payoff_sum": 0},
        {"secret": lambda self, state: True},
        {"sample": lambda self, view, rng: view},
        {"draw": lambda self, deck, chance: deck[0]},
        {"observe": lambda self, view, seat: [0]},
    ],
)
def test_a_wrong_declaration_is_refused(members):
    with pytest.raises(tournoi.InputError, match=f"{next(iter(members))}|seats|range"):
        tournoi.game(nim_with(**members))


class Deep(tournoi.Rules):
    """Only twenty moves of `a` meet the mistake, which random play does not find."""

    has_chance = False
    start = lambda self, chance: ""
    mover = lambda self, moves: None if "b" in moves else len(moves) % 2 + 1
    legal = lambda self, moves: ["a", "b"] if len(moves) < 20 else 1 / 0
    play = lambda self, moves, move, chance: moves + move
    payoffs = lambda self, moves: [len(moves) % 2 == 0, len(moves) % 2 == 1]


def look_ahead(turn):
    state = turn.sample()
    while True:
        state = state.play("a")


@pytest.mark.parametrize(
    "agent", [lambda turn: "a", look_ahead, "mcts", "alpha-beta", lambda turn: turn.ask("mcts")]
)
@pytest.mark.parametrize("threads", [1, 2])
def test_a_mistake_that_an_agent_meets_is_no_forfeit(agent, threads):
    with pytest.raises(tournoi.GameError, match=r"(?s)`legal` raised.*a, a, a"):
        tournoi.run(contest(Deep()), {"a": agent, "b": agent}, threads=threads)


@dataclasses.dataclass
class Heap:
    sticks: np.ndarray
    seat: int


@dataclasses.dataclass(frozen=True)
class ArrayNim(tournoi.Rules):
    sticks: int = 5

    start = lambda self, chance: Heap(np.ones(self.sticks, int), 1)
    mover = lambda self, heap: heap.seat if heap.sticks.size else None
    legal = lambda self, heap: ("1", "2")[: heap.sticks.size]
    play = lambda self, heap, move, chance: Heap(heap.sticks[int(move) :], 3 - heap.seat)
    payoffs = lambda self, heap: np.eye(2)[2 - heap.seat]


def test_states_and_rules_may_be_dataclasses_with_arrays():
    assert tournoi.game(ArrayNim(2)).start().view(1) == {"sticks": [1, 1], "seat": 1}
    assert tournoi.solve(ArrayNim(3)).seat_values == pytest.approx([0, 1], abs=1e-3)


@pytest.mark.parametrize("source", [CONNECT_FOUR, DICE, DILEMMA])
def test_games_and_states_are_pickled(source):
    game = tournoi.game(source)
    state = game.start(seed=1)
    state = state.play(state.legal[0])
    for original in [game, state, tournoi.Turn.at(state).sample()]:
        assert pickle.loads(pickle.dumps(original)) == original == copy.deepcopy(original)


@pytest.mark.filterwarnings("ignore")
def test_an_encoding_gives_the_environments():
    assert list(tournoi.game(CONNECT_FOUR).start().view(1)) == ["columns", "seat", "winner"]
    api_test(tournoi.env(CONNECT_FOUR), num_cycles=200)
    check_env(tournoi.gym_env(CONNECT_FOUR, columns=5))
    with pytest.raises(tournoi.UnsupportedError, match="encoding"):
        tournoi.env(Nim())


def test_rewards_are_in_the_games_own_units():
    chips = nim_with(
        actions=list("123"),
        observe=lambda self, view, seat: [view[0] > 0],
        payoff_range=(-7, 7),
        payoffs=lambda self, state: [-7, 0],
    )(sticks=1)
    step = tournoi.batch(chips, 2).step([0, 0])
    assert step.done.all() and step.rewards.tolist() == [[-7, 0]] * 2
    gym = tournoi.gym_env(chips, seat=1)
    for action in [0, 2]:
        gym.reset()
        assert gym.step(action)[1:3] == (-7, True)


def test_an_agent_is_tuned_at_a_game_of_ones_own():
    agents = [{"type": "mcts", "playouts": 20}, {"type": "random"}]
    tune = {"agents.mcts.exploration": {"min": 0.1, "max": 2.0}, "games": 200}
    config = {"seed": 1, "game": Nim(9), "agents": agents, "tune": tune}
    assert 0.1 <= tournoi.tune(config).best["agents.mcts.exploration"] <= 2


def test_mistakes_are_found_where_payoffs_are_not_just_wins():
    chips = nim_with(
        has_chance=False,
        payoff_range=(-5, 5),
        payoff_sum=0,
        payoffs=lambda self, state: [-2, 2] if state[1] == 1 else [2, -2],
    )
    results = tournoi.run(contest(chips(7)), {"a": "perfect", "b": "random"})
    assert set(results.mistakes()["agent"]) == {"b"}


def test_a_state_that_json_would_lose_part_of_is_refused():
    class Board(list):
        def __init__(self):
            super().__init__([3, 1])
            self.last = None

    with pytest.raises(tournoi.TournoiError, match="with attributes"):
        tournoi.game(nim_with(start=lambda self, chance: Board())).start().view(1)


def test_a_cache_or_the_order_of_a_dictionary_is_no_change_of_the_rules():
    def nim(takes):
        moves = functools.cached_property(lambda self: sorted(takes))
        return nim_with(moves=moves, legal=lambda self, state: self.moves[: state[0]])(5)

    game = nim({"1": 1, "2": 2})
    first, *later = (
        tournoi.run(contest(own), {"a": "random"}, out="run").summary
        for own in [game, game, nim({"2": 2, "1": 1})]
    )
    assert later == [first, first]
