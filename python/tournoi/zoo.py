"""The PettingZoo environment."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._arguments import brief
from ._arrays import (
    RENDER_MODES,
    check_render_mode,
    identifier,
    mask,
    moves_by_action,
    observe,
    read_action,
    render,
    reward,
)
from ._native import Game, State
from ._seeds import Seeds
from .errors import InputError


class ZooEnv(AECEnv):  # type: ignore[misc]
    """`tournoi.env` makes one. The agents are `player_1`, `player_2` and so on."""

    position: State
    """The game so far, secrets included."""

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        super().__init__()
        self.game = game
        self.render_mode = check_render_mode(render_mode)
        self.metadata = {
            "name": f"{identifier(game)}_v0",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self._seats = {f"player_{seat}": seat for seat in range(1, game.players + 1)}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(game.actions) for agent in self._seats}
        self.observation_spaces = {agent: observation_space(game) for agent in self._seats}
        self._seeds = Seeds()
        self._actions = game.actions
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = Seeds(seed)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None
        self._enter(self.game.start(self._seeds.draw()))

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self._seats[self._known(agent)]
        legal = self._legal if seat == self.position.mover else {}
        view = self.position._seen_by(seat)
        return {"observation": observe(view), "action_mask": mask(self._actions, legal)}

    def step(self, action: Any) -> None:
        if self.position.mover is None:
            if not self.agents:
                raise InputError("the game is over; call `reset`")
            if action is not None:
                raise InputError("the game is over, so the only action is `None`")
            self._was_dead_step(action)
            return
        if read_action(action) not in self._legal:
            raise InputError(f"the action {action} is not among the legal {sorted(self._legal)}")
        self._enter(self.position.play(self._legal[int(action)]))
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render(self.position, self.render_mode)

    def close(self) -> None:
        """Does nothing, since the environment holds no resources."""

    def __copy__(self) -> ZooEnv:
        """A copy that shared the generator would change this environment's games."""
        return copy.deepcopy(self)

    def _known(self, agent: str) -> str:
        if not isinstance(agent, str) or agent not in self._seats:
            raise InputError(f"the agents are {self.possible_agents}, not {brief(agent)}")
        return agent

    def _enter(self, position: State) -> None:
        self.position = position
        self._legal = moves_by_action(position)
        if position.mover is not None:
            self.agent_selection = self.possible_agents[position.mover - 1]
            return
        for agent, payoff in zip(self.agents, position.payoffs or []):
            self.rewards[agent] = reward(payoff, self.game)
            self.terminations[agent] = True
            self.truncations[agent] = position._is_truncated()
        self._accumulate_rewards()


def observation_space(game: Game) -> spaces.Dict:
    observation = spaces.Box(0, 1, game.observation_shape, np.int8)
    action_mask = spaces.Box(0, 1, (game.actions,), np.int8)
    return spaces.Dict({"observation": observation, "action_mask": action_mask})
