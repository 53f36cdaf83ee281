"""The Gymnasium environment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from ._arrays import RENDER_MODES, check_render_mode, mask, moves_by_action, observe, render, reward
from ._configs import check_whole
from ._native import BundledAgent, Game, State
from .errors import InputError, UnsupportedError

Observation = NDArray[np.int8]

MAX_DEALS = 1000


class GymEnv(gymnasium.Env[Observation, Any]):
    """`tournoi.gym_env` makes one. `info["action_mask"]` and `action_masks()` give the legal actions.

    An illegal one forfeits, as in a tournament, and sets `info["illegal"]`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    position: State
    """The game so far, secrets included."""
    seat: int
    """The learner's seat in this game."""

    def __init__(
        self,
        game: Game,
        opponents: str | Sequence[str] = "random",
        seat: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        others = game.players - 1
        self.game = game
        self.opponents = [opponents] * others if isinstance(opponents, str) else list(opponents)
        if len(self.opponents) != others:
            raise InputError(f"opponents: give one, or {others}, not {len(self.opponents)}")
        for opponent in self.opponents:
            BundledAgent(game, opponent, 0)
        check_whole("seat", seat, 1, game.players)
        self.render_mode = check_render_mode(render_mode)
        self.observation_space = spaces.Box(0, 1, game.observation_shape, np.int8)
        self.action_space = spaces.Discrete(game.actions)
        arguments = {"game": game, "opponents": opponents, "seat": seat, "render_mode": render_mode}
        self.spec = EnvSpec("tournoi/Game-v0", entry_point=f"{__name__}:GymEnv", kwargs=arguments)
        self._fixed_seat = seat
        self._legal: dict[int, str] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(MAX_DEALS):
            self._start_game()
            if self._legal:
                return self._observe(), self._info()
        raise UnsupportedError("the opponents end every game before the learner's first move")

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._legal:
            raise InputError("no game is running; call `reset`")
        move = self._legal.get(int(action))
        if move is None:
            self._legal = {}
            least, _ = self.game.payoff_range or (0.0, 1.0)
            loss = reward(least, self.game)
            return self._observe(), loss, True, False, self._info(illegal=True)
        self._let_opponents_move(self.position.play(move))
        if self.render_mode == "human":
            self.render()
        payoffs = self.position.payoffs
        earned = 0.0 if payoffs is None else reward(payoffs[self.seat - 1], self.game)
        return self._observe(), earned, payoffs is not None, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, as sb3-contrib asks for them."""
        return mask(self.game.actions, self._legal).view(np.bool_)

    def render(self) -> Any:
        return render(self.position, self.render_mode)

    def _start_game(self) -> None:
        players = self.game.players
        self.seat = self._fixed_seat or int(self.np_random.integers(players)) + 1
        seats = [seat for seat in range(1, players + 1) if seat != self.seat]
        chance, *seeds = self.np_random.integers(2**63, size=players).tolist()
        self._players = {
            seat: BundledAgent(self.game, opponent, seed)
            for seat, opponent, seed in zip(seats, self.opponents, seeds)
        }
        self._let_opponents_move(self.game.start(chance))

    def _let_opponents_move(self, position: State) -> None:
        while (mover := position.mover) is not None and mover != self.seat:
            position = position.play(self._players[mover].choose(position._movers_view()))
        self.position = position
        self._legal = moves_by_action(position)

    def _observe(self) -> Observation:
        return observe(self.position._seen_by(self.seat))

    def _info(self, illegal: bool = False) -> dict[str, Any]:
        action_mask = mask(self.game.actions, self._legal)
        return {"seat": self.seat, "action_mask": action_mask, "illegal": illegal}
