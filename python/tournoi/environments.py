"""Environments for reinforcement learning.

Observations are arrays of 0 and 1, of the game's `observation_shape`, and actions are numbers below
its `actions`. The only reward comes at the end: 1 for a win, 0 for a draw, and for a loss what makes
the seats' rewards add up to 0. In a game with a `payoff_range`, it is the payoff itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._arguments import checked
from ._extras import require
from .games import game as read_game

if TYPE_CHECKING:
    from .batches import Batch
    from .gym import GymEnv
    from .zoo import ZooEnv


@checked
def env(game: Any, *, render_mode: str | None = None, **keys: Any) -> ZooEnv:
    """A PettingZoo environment, agent by agent, with action masks."""
    require("pettingzoo", "numpy")
    from .zoo import ZooEnv

    return ZooEnv(read_game(game, **keys), render_mode)


@checked
def gym_env(
    game: Any,
    opponents: Any = "random",
    *,
    seat: int | None = None,
    render_mode: str | None = None,
    **keys: Any,
) -> GymEnv:
    """A Gymnasium environment against `opponents`: one for all other seats, or a list of them.

    An opponent is any agent that `tournoi.run` takes. Without `seat`, the learner's is drawn for each game.
    """
    require("gymnasium", "numpy")
    from .gym import GymEnv

    made = GymEnv(read_game(game, **keys), opponents, seat, render_mode)
    made.register()
    return made


@checked
def batch(
    game: Any,
    games: int,
    opponents: Any = None,
    *,
    seat: int | None = None,
    seed: int | None = None,
    **keys: Any,
) -> Batch:
    """A batch of `games` games, stepped in one call on numpy arrays.

    Without `opponents` you move for every seat. With them you have one, as in `gym_env`.
    """
    require("numpy")
    from .batches import Batch

    return Batch(read_game(game, **keys), games, opponents, seat, seed)
