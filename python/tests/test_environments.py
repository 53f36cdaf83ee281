import copy
import functools
import gc
import pickle
import warnings
import weakref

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


class Counter(tournoi.Agent):
    """Its moves depend on how many it has made, so a copy that has forgotten them differs."""

    def __init__(self):
        self.moves = 0

    def choose(self, turn):
        self.moves += 1
        return turn.legal[(self.moves + turn.rng.randrange(2)) % len(turn.legal)]


def hopeless(turn):
    return turn.legal[0 if turn.view["phase"] == "hand" else -1]


OPPONENTS = ["inference", {"type": "mcts", "playouts": 5}, Counter, Counter(), hopeless]
COPIES = [copy.copy, copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))]


def play_gym(env, steps):
    seen = []
    for number in range(steps):
        legal = np.flatnonzero(env.action_masks())
        observation, reward, is_over, _, _ = env.step(legal[number * 7 % len(legal)])
        seen.append((observation.tolist(), reward, is_over))
        if is_over:
            env.reset()
    return seen


def play_batch(batch, steps):
    return [[array.tolist() for array in batch.step(batch.random_actions())] for _ in range(steps)]


def play_zoo(env, steps):
    seen = []
    for number in range(steps):
        observation, reward, is_over, _, _ = env.last()
        legal = np.flatnonzero(observation["action_mask"])
        env.step(None if is_over else legal[number * 7 % len(legal)])
        seen.append((observation["observation"].tolist(), reward))
        if not env.agents:
            env.reset()
    return seen


@pytest.mark.parametrize("duplicate", COPIES)
@pytest.mark.parametrize("opponents", [None, *OPPONENTS, [Counter, "tree"]])
def test_a_copy_goes_on_as_its_original_does(opponents, duplicate):
    game = "three-pebbles:players=3"
    single = tournoi.env(game) if opponents is None else tournoi.gym_env(game, opponents)
    plays = [(single, play_gym if opponents else play_zoo)]
    for env, play in [*plays, (tournoi.batch(game, 3, opponents), play_batch)]:
        duplicate(env)
        env.reset(seed=1)
        for steps in range(8):
            play(env, steps)
            assert play(duplicate(env), 20) == play(env, 20)


@pytest.mark.parametrize("seat", [None, 2])
def test_the_learner_of_a_batch_gets_its_own_rewards(seat):
    for opponent, least, most in [(hopeless, 0.6, 1), ("perfect", -1, -0.2)]:
        batch = tournoi.batch("three-pebbles", 64, opponent, seat=seat, seed=1)
        steps = [batch.step(batch.random_actions()) for _ in range(100)]
        assert least < np.concatenate([step.rewards[step.done] for step in steps]).mean() <= most
        assert set(np.concatenate([step.movers for step in steps])) == ({seat} if seat else {1, 2})


def test_an_opponent_hears_of_the_end_and_its_failure_is_no_win():
    results = []

    class Listener(Counter):
        def finish(self, payoffs):
            results.append(payoffs)

    env = tournoi.gym_env("three-pebbles", Listener)
    env.reset(seed=1)
    assert sum(is_over for *_, is_over in play_gym(env, 50)) == len(results) > 0

    def broken(turn):
        return 1 / 0

    env = tournoi.gym_env("bobail", broken, seat=1)
    batch = tournoi.batch("bobail", 2, broken, seat=1)
    env.reset()
    for play in [lambda: play_gym(env, 1), lambda: play_batch(batch, 1)]:
        with pytest.raises(tournoi.AgentError, match="ZeroDivisionError"):
            play()
    with pytest.raises(tournoi.InputError, match="reset"):
        play_batch(batch, 1)


@pytest.mark.parametrize("game", ["bobail:max_turns=6", "three-pebbles:max_stalled_rounds=2"])
def test_only_a_limit_sets_truncated(game):
    batch, gym, zoo = tournoi.batch(game, 300, seed=1), tournoi.gym_env(game), tournoi.env(game)
    steps = [batch.step(batch.random_actions()) for _ in range(40)]
    for step in steps:
        assert (step.truncated == (step.done & (step.rewards[:, 0] == 0))).all()
    assert 0 < sum(step.truncated.sum() for step in steps) < sum(step.done.sum() for step in steps)
    rng, endings = np.random.default_rng(1), set()
    for seed in range(100):
        gym.reset(seed=seed)
        zoo.reset(seed=seed)
        is_over = False
        while not is_over:
            _, reward, is_over, is_truncated, _ = gym.step(
                rng.choice(gym.action_masks().nonzero()[0])
            )
        while not zoo.last()[2]:
            zoo.step(rng.choice(zoo.last()[0]["action_mask"].nonzero()[0]))
        endings |= {(reward == 0, is_truncated), (zoo.last()[1] == 0, zoo.last()[3])}
    assert endings == {(True, True), (False, False)}


def test_an_id_makes_its_own_environment_again():
    envs = [tournoi.gym_env("three-pebbles", *more) for more in [(), (hopeless,), ("tree",)]]
    envs.append(tournoi.gym_env("three-pebbles:players=3"))
    for env in envs:
        made = gymnasium.make(env.spec.id).unwrapped
        for own in [env, made]:
            own.reset(seed=1)
        assert play_gym(made, 30) == play_gym(env, 30)
    assert tournoi.gym_env("three-pebbles").spec.id == envs[0].spec.id
    assert env.metadata["name"] == tournoi.env(env.game).metadata["name"] == "three_pebbles_v0"


def test_a_spec_is_json_and_keeps_no_opponent_alive():
    assert "bobail" in tournoi.gym_env("bobail").spec.to_json()
    opponent = functools.partial(hopeless)
    alive = weakref.ref(opponent)
    tournoi.gym_env("three-pebbles", opponent)
    del opponent
    gc.collect()
    gc.collect()
    assert alive() is None
