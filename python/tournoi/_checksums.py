"""Checksums of an agent in this process, by which a stored run notices a change."""

from __future__ import annotations

import hashlib
import inspect
import pickle
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any


def of_source(agent: Any) -> str:
    """A checksum of an agent's code. What the code reads shows when it plays its games again."""
    # The source of a lambda is its whole line, which may hold the number of games.
    parts = (
        bytecode_of(function) if function.__name__ == "<lambda>" else source_of(function)
        for function in functions_of(agent)
    )
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def functions_of(agent: Any) -> Iterator[Any]:
    if isinstance(agent, partial):
        yield from functions_of(agent.func)
    elif inspect.ismethod(agent):
        yield from functions_of(agent.__self__)
    elif inspect.isfunction(agent):
        yield agent
    else:
        functions = (function_in(member) for _, member in members_of(agent))
        yield from filter(None, functions)


def function_in(member: Any) -> Any:
    """The user's function, which a property, a static method or a cache has inside, or `None`."""
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, (staticmethod, classmethod)):
        member = member.__func__
    elif isinstance(member, cached_property):
        member = member.func
    if inspect.isroutine(member):
        member = inspect.unwrap(member)
    return member if inspect.isfunction(member) else None


def members_of(agent: Any) -> Iterator[tuple[str, Any]]:
    kind = agent if isinstance(agent, type) else type(agent)
    for parent in kind.__mro__:
        if not parent.__module__.startswith(("builtins", "tournoi.", "sklearn.")):
            yield from vars(parent).items()


def of_objects(agent: Any) -> str:
    """A checksum of an agent's code and attributes. Older run folders and tunings have stored it,
    and have no other evidence."""
    digest = hashlib.sha256()
    if isinstance(agent, partial):
        digest.update(of_objects(agent.func).encode() + contents((agent.args, agent.keywords)))
    elif inspect.isfunction(agent):
        digest.update(source_of(agent))
    else:
        digest.update(b"".join(map(part_of_class, members_of(agent))))
        if not isinstance(agent, type):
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
        return bytecode_of(function)


def bytecode_of(function: Any) -> bytes:
    code = function.__code__
    constants = [value for value in code.co_consts if isinstance(value, (int, float, str))]
    return bytes(code.co_code) + repr((code.co_names, constants)).encode()


def contents(value: Any) -> bytes:
    try:
        return pickle.dumps(value, protocol=4)
    except Exception:  # noqa: BLE001
        return b""
