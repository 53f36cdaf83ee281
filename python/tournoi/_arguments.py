"""Checks the arguments of the package's functions. A name has the same meaning in all of them."""

from __future__ import annotations

import functools
import inspect
import operator
import os
from collections.abc import Mapping
from numbers import Real
from typing import Any, Callable, TypeVar, cast

from .errors import InputError

F = TypeVar("F", bound=Callable[..., Any])
# A check returns the value in a plain form, or raises `TypeError` or `ValueError`.
Check = Callable[[Any], Any]

MAX_THREADS = 1024


def whole(low: int, high: int) -> tuple[Check, str]:
    def check(value: Any) -> int:
        if not low <= operator.index(value) <= high:
            raise ValueError
        return operator.index(value)

    return check, f"a whole number from {low} to {high}"


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    # The native code takes no lone surrogates.
    value.encode()
    return value


def path(value: Any) -> Any:
    if b"\0" in os.fsencode(value) or isinstance(value, bytes):
        raise ValueError
    return value


def number(value: Any) -> float:
    if not isinstance(value, Real):
        raise TypeError
    return float(value)


def flag(value: Any) -> bool:
    if value not in (False, True):
        raise TypeError
    return bool(value)


def by_name(value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise TypeError
    return {text(name): item for name, item in value.items()}


def names(value: Any) -> list[str]:
    return [text(name) for name in ([value] if isinstance(value, str) else value)]


def shard(value: Any) -> tuple[int, int]:
    index, count = map(whole(0, 2**32)[0], value)
    return index, count


CHECKS: dict[str, tuple[Check, str]] = {
    "seed": whole(0, 2**64 - 1),
    "threads": whole(1, MAX_THREADS),
    "samples": whole(0, 2**32 - 1),
    "nodes": whole(0, 2**64 - 1),
    "games": whole(1, 2**32),
    "number": whole(0, 2**64 - 1),
    "seat": whole(1, 2**32),
    "shard": (shard, "a pair such as (1, 4)"),
    "redo": (names, "a name or a list of names"),
    "agents": (by_name, 'a name for each agent, as in `{"mine": Mine}`'),
    "set": (by_name, 'a dictionary such as `{"match.games": 500}`'),
    **dict.fromkeys(["out", "folder", "file"], (path, "a path")),
    **dict.fromkeys(["text", "teacher", "anchor", "render_mode"], (text, "a string")),
    **dict.fromkeys(["effort", "target", "temperature"], (number, "a number")),
    **dict.fromkeys(
        ["progress", "explain", "keep_games", "extra_features"], (flag, "True or False")
    ),
}


def check(name: str, value: Any, kind: str | None = None) -> Any:
    """The value in a plain form. `kind` is the name whose check it gets, if not its own."""
    convert, expected = CHECKS[kind or name]
    try:
        return convert(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name}: must be {expected}, not {brief(value)}") from None


def brief(value: Any) -> str:
    shown = repr(value)
    return shown if len(shown) <= 80 else shown[:80] + "…"


def checked(function: F) -> F:
    """Checks each argument that has a known name. `None` passes where it is the default."""
    signature = inspect.signature(function)
    known = [own for own in signature.parameters.values() if own.name in CHECKS]

    @functools.wraps(function)
    def call(*positional: Any, **named: Any) -> Any:
        bound = signature.bind(*positional, **named)
        for own in known:
            value = bound.arguments.get(own.name, own.default)
            if value is not own.default:
                bound.arguments[own.name] = check(own.name, value)
        return function(*bound.args, **bound.kwargs)

    return cast(F, call)
