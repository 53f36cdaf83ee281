"""Reads the many things that may be given as an agent."""

from __future__ import annotations

import copy
import hashlib
import inspect
import pickle
from collections.abc import Mapping
from functools import partial
from typing import Any, Callable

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


def read(agent: Any) -> str | Make:
    """The text of a bundled agent, or else a way to make the user's."""
    if isinstance(agent, str):
        return agent
    if isinstance(agent, Mapping) and "type" in agent:
        keys = dict(agent)
        return inline(keys.pop("type"), keys)
    if hasattr(agent, "predict"):
        agent = agent if isinstance(agent, Agent) else Classifier(agent)
    if isinstance(agent, Agent):
        return partial(copy.deepcopy, agent)
    if isinstance(agent, type):
        if not issubclass(agent, Agent):
            raise InputError(f"{agent.__name__} must be a subclass of tournoi.Agent")
        if not takes(agent, 0):
            raise InputError(f"{agent.__name__} needs arguments, so give an instance of it")
        return agent
    if callable(agent) and takes(agent, 0):
        return partial(agent)
    if callable(agent) and takes(agent, 1):
        return partial(Function, agent)
    raise InputError(
        f"{agent!r} is not an agent: give a subclass of tournoi.Agent or an instance of one, a"
        " function of a turn, a fitted classifier, or text such as `mcts:playouts=100`"
    )


def takes(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        return False
    return True


def name_of(agent: Any) -> str:
    if isinstance(agent, str):
        return agent.partition(":")[0]
    return str(getattr(agent, "__name__", type(agent).__name__))


def version(agent: Any) -> str:
    """A checksum of an agent's code and attributes, so that a stored run notices a change."""
    digest = hashlib.sha256()
    if isinstance(agent, partial):
        digest.update(version(agent.func).encode() + contents((agent.args, agent.keywords)))
    elif inspect.isfunction(agent):
        digest.update(source_of(agent))
    else:
        kind = agent if isinstance(agent, type) else type(agent)
        for parent in kind.__mro__:
            if not parent.__module__.startswith(("builtins", "tournoi.", "sklearn.")):
                digest.update(b"".join(map(part_of_class, vars(parent).items())))
        if agent is not kind:
            digest.update(contents(vars(agent) if hasattr(agent, "__dict__") else None))
    return digest.hexdigest()[:16]


def part_of_class(member: tuple[str, Any]) -> bytes:
    """A member's bytes for the checksum. Lists and the like are left out, since an agent may add to
    them as it plays."""
    name, value = member
    value = getattr(value, "__func__", value)
    if inspect.isfunction(value):
        return source_of(value)
    is_setting = isinstance(value, (int, float, str)) and not name.startswith("__")
    return f"{name}={value!r}".encode() if is_setting else b""


def source_of(function: Any) -> bytes:
    try:
        return inspect.getsource(function).encode()
    except OSError:
        code = function.__code__
        constants = [value for value in code.co_consts if isinstance(value, (int, float, str))]
        return bytes(code.co_code) + repr((code.co_names, constants)).encode()


def contents(value: Any) -> bytes:
    try:
        return pickle.dumps(value, protocol=4)
    except (pickle.PickleError, TypeError, AttributeError):
        return b""
