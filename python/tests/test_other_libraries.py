"""The games and agents of OpenSpiel, and the environments of PettingZoo."""

import functools
import json
from pathlib import Path

import numpy as np
import pyspiel
import pytest
import tournoi
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability, mcts
from open_spiel.python.bots.uniform_random import UniformRandomBot
from pettingzoo.classic import tictactoe_v3

DRAW_THEIR_OWN_CHANCE = ["bridge_uncontested_bidding", "negotiation", "tarok"]
GOOFSPIEL = "goofspiel(num_cards=3,imp_info=True)"


def names_of_games():
    for kind in pyspiel.registered_games():
        is_mean_field = kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD
        has_seats = kind.default_loadable and not is_mean_field and kind.max_num_players > 1
        if has_seats and pyspiel.load_game(kind.short_name).num_players() > 1:
            yield kind.short_name


def contest(game, games=20):
    return {"seed": 1, "game": game, "match": {"games": games}}


def by_name(name):
    return {"type": "open-spiel", "name": name}


def standing(results, name):
    return results.standings().set_index("agent").loc[name]


@pytest.mark.parametrize("name", sorted(set(names_of_games()) - set(DRAW_THEIR_OWN_CHANCE)))
def test_every_game_is_played_stored_and_replayed(name):
    tournoi.run(contest(by_name(name), 1), {"a": "random"}, out="run")
    stored = tournoi.load("run")
    assert list(stored.moves()["move"]) == stored.games()["moves"][0]


@pytest.mark.parametrize(
    "name", [*DRAW_THEIR_OWN_CHANCE, "mfg_garnet", "catch", "nonsense", "kuhn_poker(x=1)"]
)
def test_the_other_games_are_refused(name):
    with pytest.raises(tournoi.InputError, match="own chance|mean-field|seats|no game|Unknown"):
        tournoi.run(contest(by_name(name)), {"a": "random"})


@pytest.mark.parametrize("name", ["kuhn_poker", GOOFSPIEL, "tiny_hanabi", "matrix_pd"])
def test_grades_are_those_of_open_spiel(name):
    game = turns = pyspiel.load_game(name)
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
        turns = pyspiel.convert_to_turn_based(game)
    table = policy.TabularPolicy(turns)
    for agent in ["random", table]:
        expected = exploitability.nash_conv(turns, table) / 2
        assert tournoi.grade(game, agent).exploitability == pytest.approx(expected, abs=1e-9)
        weights = np.random.default_rng(1).random(table.legal_actions_mask.shape)
        weights *= table.legal_actions_mask
        table.action_probability_array = weights / weights.sum(axis=1, keepdims=True)


def test_a_policy_of_the_native_library_is_entered():
    game = pyspiel.load_game("kuhn_poker")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(20):
        solver.evaluate_and_update_policy()
    average = solver.average_policy()
    expected = pyspiel.exploitability(game, average)
    assert tournoi.grade(game, average).exploitability == pytest.approx(expected, abs=1e-9)
    assert standing(tournoi.run(game, {"cfr": average}), "cfr")["score"] > 0


@pytest.mark.parametrize(
    "peek",
    [
        lambda state: state.history(),
        lambda state: state.information_state_string(1 - state.current_player()),
    ],
)
def test_a_policy_cannot_ask_for_secrets(peek):
    class Peeking(policy.UniformRandomPolicy):
        def action_probabilities(self, state, player_id=None):
            peek(state)
            return super().action_probabilities(state)

    game = pyspiel.load_game("kuhn_poker")
    results = tournoi.run(contest(game), {"peeking": Peeking(game), "b": "random"})
    assert standing(results, "peeking")["forfeits"] == 20


def test_a_simultaneous_move_stays_secret():
    start = tournoi.game(pyspiel.load_game("matrix_rps")).start()
    states = [start.play(move) for move in start.legal]
    assert len({json.dumps(state.view(2)) for state in states}) == 1
    guesses = [
        [tournoi.Turn.at(state, seed).sample().play("Rock").payoffs for seed in range(20)]
        for state in states
    ]
    assert guesses[0] == guesses[1] == guesses[2] and len(set(map(tuple, guesses[0]))) == 3


@pytest.mark.parametrize("name", ["liars_dice", "colored_trails", "gin_rummy", "phantom_ttt"])
def test_search_is_refused_where_no_state_can_be_drawn_blindly(name):
    with pytest.raises(tournoi.UnsupportedError, match="mcts"):
        tournoi.run(contest(by_name(name)), {"search": "mcts"})


@pytest.mark.parametrize("name", ["leduc_poker", "tic_tac_toe", "goofspiel(num_cards=4)"])
def test_agents_and_bots_search_where_a_state_can_be_drawn(name):
    code = "import tournoi\nclass Mine(tournoi.Agent):\n"
    Path("bot.py").write_text(code + "    choose = lambda self, turn: turn.ask('mcts:playouts=30')")
    agents = {"bot": {"type": "python", "file": "bot.py"}, "own": "mcts:playouts=30", "r": "random"}
    results = tournoi.run(contest(by_name(name), 40), agents)
    assert results.standings()["forfeits"].sum() == 0 and standing(results, "r")["rank"] == 3


def test_a_bot_is_sent_nothing_that_depends_on_a_secret():
    game = tournoi.game(pyspiel.load_game("kuhn_poker"))
    states = [game.start(seed) for seed in range(100)]
    assert len(set(states)) == 6
    assert len({state._movers_view()._packed() for state in states}) == 3


def test_bots_play_only_where_nothing_is_hidden():
    game, rng = pyspiel.load_game("tic_tac_toe"), np.random.RandomState(1)
    agents = {
        "search": mcts.MCTSBot(game, 2, 50, mcts.RandomRolloutEvaluator(1, rng), random_state=rng),
        "python": UniformRandomBot(0, rng),
        "native": [pyspiel.make_stateful_random_bot(game, player, 1) for player in [0, 1]],
    }
    results = tournoi.run(contest(game), agents)
    assert results.standings()["forfeits"].sum() == 0 and standing(results, "search")["rank"] == 1
    with pytest.raises(tournoi.InputError, match="each seat"):
        tournoi.run(game, {"bot": agents["native"][0]})
    with pytest.raises(tournoi.InputError, match="nothing is hidden"):
        tournoi.run(pyspiel.load_game("kuhn_poker"), {"bot": agents["python"]})
    with pytest.raises(tournoi.InputError, match="only OpenSpiel's games"):
        tournoi.run("bobail", {"bot": agents["python"]})


def test_a_game_without_a_name_is_played_as_an_object():
    game = pyspiel.create_matrix_game([[3, 0], [5, 1]], [[3, 5], [0, 1]])
    results = tournoi.run(contest(game), {"a": lambda turn: turn.legal[1]})
    assert standing(results, "a")["score"] == 1 and len(results.moves()) == 40


@pytest.mark.parametrize(
    "game",
    [
        "open-spiel:name=liars_dice(dice_sides=4,numdice=1)",
        "open-spiel:name=chess",
        "pettingzoo:name=classic.connect_four_v3",
        "pettingzoo:name=classic.rps_v2,params={max_cycles=3}",
    ],
)
def test_the_command_line_runs_and_replays_games_by_name(command, game):
    command("run", game, "--set", "match.games=2", "--out", "run")
    assert "not verified" not in command("replay", "run", 2)


def test_an_environment_is_played_from_its_function(command):
    def centre_first(turn):
        assert np.shape(turn.view["observation"]) == (3, 3, 2)
        return "4" if "4" in turn.legal else turn.legal[0]

    agents = {"centre": centre_first, "random": "random"}
    results = tournoi.run(contest(tictactoe_v3.env, 100), agents, out="run", threads=2)
    row = standing(results, "centre")
    assert row["forfeits"] == 0 and row["score"] == pytest.approx((row.wins - row.losses) / 100)
    assert row["score"] > 0 and "not verified" not in command("replay", "run", 7)
    with pytest.raises(tournoi.UnsupportedError, match="mcts"):
        tournoi.run(tictactoe_v3.env, {"search": "mcts"})


def test_an_environment_of_ones_own_is_played():
    make = functools.partial(tournoi.env, "three-pebbles", players=3)
    results = tournoi.run(contest(lambda: make(), 30), {"a": "random"}, out="run")
    assert all(sorted(payoffs) == [-0.5, -0.5, 1] for payoffs in results.games()["payoffs"])
    assert len(results.moves()) > 30
