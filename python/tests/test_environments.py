import warnings

import gymnasium
import numpy as np
import pytest
import tournoi
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

GAMES = ["bobail", "three-pebbles", "three-pebbles:pebbles=[1,3,2]"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoo_accepts_the_environment(name):
    api_test(tournoi.env(name, render_mode="ansi"), num_cycles=1000)
    seed_test(lambda: tournoi.env(name))


def test_rewards_add_up_to_nothing_and_go_to_the_winner():
    env = tournoi.env("three-pebbles", players=3)
    env.reset(seed=1)
    earned = {}
    for agent in env.agent_iter():
        seen, earned[agent], is_over, _, _ = env.last()
        env.step(None if is_over else env.action_space(agent).sample(seen["action_mask"]))
    assert (
        sorted(earned.values()) == [-0.5, -0.5, 1] and earned[f"player_{env.position.winner}"] == 1
    )


def test_an_observation_keeps_secrets():
    seen = []
    for hand in (0, 3):
        env = tournoi.env("three-pebbles", starter=1)
        env.step(hand)
        seen.append([env.observe(agent)["observation"] for agent in env.agents])
    assert (seen[0][0] != seen[1][0]).any() and (seen[0][1] == seen[1][1]).all()


def test_bobail_looks_the_same_from_both_seats():
    game = tournoi.game("bobail")
    first = tournoi.Turn.at(game.at(".1111/..B../...../1..../22222 1 b"))
    second = tournoi.Turn.at(game.at("11111/2..../...../..B../.2222 2 b"))
    assert (first.observation() == second.observation()).all()
    assert sorted(first.actions()) == sorted(second.actions())
    assert first.actions()[first.legal.index("B3-C4")] == (5 * 1 + 2) * 8 + 7


@pytest.mark.parametrize(
    ("name", "opponents"),
    [*((name, "mcts:playouts=5") for name in GAMES), (GAMES[2], ["tree", "random"])],
)
def test_gymnasium_accepts_the_environment(name, opponents):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(tournoi.gym_env(name, opponents))


def test_the_opponent_is_the_one_named_and_an_illegal_action_forfeits():
    env = gymnasium.make(tournoi.gym_env("bobail", "mcts:playouts=200").spec)
    rewards, seats = [], set()
    for seed in range(20):
        _, info = env.reset(seed=seed)
        env.action_space.seed(seed)
        is_over = False
        while not is_over:
            _, reward, is_over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        rewards.append(reward)
        seats.add(info["seat"])
    assert sum(rewards) <= -18 and seats == {1, 2}
    _, info = env.reset()
    _, reward, is_over, _, info = env.step(info["action_mask"].argmin())
    assert (reward, is_over, info["illegal"]) == (-1, True, True)


@pytest.mark.parametrize("name", ["bobail", "three-pebbles:players=3,pebbles=1,starter=2"])
def test_a_batch_plays_as_single_games_do(name):
    batch = tournoi.batch(name, 16)
    envs = [tournoi.env(name) for _ in range(16)]
    step = batch.reset(seed=1)
    finished = 0
    for _ in range(150):
        actions = batch.random_actions()
        for env, observation, mask, mover in zip(envs, step.observations, step.masks, step.movers):
            seen = env.observe(f"player_{mover}")
            assert (seen["observation"] == observation).all() and (
                seen["action_mask"] == mask
            ).all()
        step = batch.step(actions)
        for env, action, rewards, is_done in zip(envs, actions, step.rewards, step.done):
            env.step(action)
            assert list(env.rewards.values()) == rewards.tolist()
            assert all(env.terminations.values()) == is_done
            if is_done:
                finished += 1
                env.reset()
    assert finished > 16


def test_a_batch_repeats_with_its_seed_and_refuses_bad_actions_whole():
    batch, duplicate = (tournoi.batch("three-pebbles", 50, seed=1) for _ in range(2))
    for wrong in ([0] * 49 + [9], [0] * 49 + [-1], [0] * 49, [0.0] * 50, np.zeros((50, 1), int)):
        with pytest.raises(tournoi.InputError):
            batch.step(wrong)
    assert all((a == b).all() for a, b in zip(batch.step([1] * 50), duplicate.step([1] * 50)))


@pytest.mark.parametrize(
    "wrong",
    [
        lambda: tournoi.batch("bobail", 0),
        lambda: tournoi.batch("bobail", 10**9),
        lambda: tournoi.env("bobail").step(0),
        lambda: tournoi.env("bobail", render_mode="rgb_array"),
        lambda: tournoi.gym_env("bobail", "mtcs"),
        lambda: tournoi.gym_env("bobail", ["random", "random"]),
        lambda: tournoi.gym_env("bobail", seat=3),
        lambda: tournoi.gym_env("bobail").step(0),
    ],
)
def test_bad_input_is_refused(wrong):
    with pytest.raises(tournoi.InputError):
        wrong()
