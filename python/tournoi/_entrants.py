"""Reads the many things that may be given as an agent."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any, Callable

from . import _arguments, _open_spiel_agents
from ._native import Game
from ._values import inline
from .agents import Agent, Turn
from .classifiers import Classifier
from .errors import InputError

Make = Callable[[], Agent]


class Function(Agent):
    def __init__(self, choose: Callable[[Turn], str]) -> None:
        self.function = choose

    def choose(self, turn: Turn) -> str:
        return self.function(turn)


def text_of(agent: Any) -> str | None:
    """The text of a bundled agent."""
    if isinstance(agent, Mapping) and "type" in agent:
        keys = dict(agent)
        return inline(_arguments.check("type", keys.pop("type"), "text"), keys)
    return _arguments.check("agent", agent, "text") if isinstance(agent, str) else None


def read(agent: Any) -> str | Make:
    """The text of a bundled agent, or else a way to make the user's."""
    if (text := text_of(agent)) is not None:
        return text
    if make := _open_spiel_agents.read(agent):
        return make
    if is_classifier(agent):
        agent = Classifier(agent)
    if isinstance(agent, Agent):
        return partial(copy.deepcopy, agent)
    if isinstance(agent, type):
        if not issubclass(agent, Agent) and hasattr(agent, "predict"):
            raise InputError(f"{agent.__name__} is not a classifier that has been fitted")
        if not issubclass(agent, Agent):
            raise InputError(f"{agent.__name__} must be a subclass of tournoi.Agent")
        if not takes(agent, 0):
            raise InputError(f"{agent.__name__} needs arguments: set them, or give an instance")
        return agent
    if callable(agent) and takes(agent, 0) and not may_take_a_turn(agent):
        return partial(agent)
    if callable(agent) and takes(agent, 1):
        return partial(Function, agent)
    raise InputError(
        f"{_arguments.brief(agent)} is not an agent: give a subclass of tournoi.Agent or an instance of one, a"
        " function of a turn, a fitted classifier, or text such as `mcts:playouts=100`"
    )


def may_take_a_turn(function: Callable[..., Any]) -> bool:
    """Whether a function that needs no argument chooses moves, instead of making an agent."""
    if isinstance(function, partial) and isinstance(function.func, type):
        return False
    first = next(iter(inspect.signature(function).parameters.values()), None)
    return first is not None and (first.name == "turn" or first.kind is first.VAR_POSITIONAL)


def parameters_of(agent: Any) -> list[inspect.Parameter] | None:
    """The parameters of a class or a function. An instance has had its arguments already."""
    if not (isinstance(agent, (type, partial)) or inspect.isroutine(agent)):
        return None
    try:
        return list(inspect.signature(agent).parameters.values())
    except ValueError:
        return None


def defaults_of(agent: Any) -> dict[str, Any]:
    return {
        own.name: own.default for own in parameters_of(agent) or [] if own.default is not own.empty
    }


def with_keys(agent: Any, keys: dict[str, Any]) -> Any:
    """The agent with these arguments for its constructor, or for its function."""
    if not keys:
        return agent
    parameters = parameters_of(agent)
    if parameters is None:
        raise InputError("an instance has no keys; give its class, or `functools.partial` of that")
    try:
        inspect.Signature(parameters).bind_partial(**keys)
    except TypeError as error:
        known = ", ".join(f"`{own.name}`" for own in parameters) or "none"
        raise InputError(f"{name_of(agent)} {error}; it takes {known}") from None
    bound = partial(agent, **keys)
    # A class that is no agent, or still lacks an argument, is refused when it is read.
    is_unfit = isinstance(agent, type) and not (issubclass(agent, Agent) and takes(bound, 0))
    return agent if is_unfit else bound


def check(agent: Any, game: Game) -> None:
    """Refuses an agent that is known not to suit a game."""
    _open_spiel_agents.check(agent, game)
    if is_classifier(agent):
        agent = Classifier(agent)
    if isinstance(agent, Classifier):
        agent._check(game)


def takes(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True


def name_of(agent: Any) -> str:
    if isinstance(agent, str):
        return agent.partition(":")[0]
    if isinstance(agent, partial):
        return name_of(agent.func)
    return str(getattr(agent, "__name__", type(agent).__name__))


def version_of(agent: Any) -> str | None:
    """The version that an agent states. A classifier's attributes are its library's."""
    version = None if is_classifier(agent) else getattr(agent, "version", None)
    if isinstance(version, (str, int, float, tuple)):
        return str(version)
    if isinstance(agent, partial):
        return version_of(agent.func)
    return version_of(agent.__self__) if inspect.ismethod(agent) else None


def is_classifier(agent: Any) -> bool:
    return hasattr(agent, "predict") and not isinstance(agent, (Agent, type))
