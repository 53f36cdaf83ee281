"""A checksum of all that a game's methods can reach, by which a stored run notices a change."""

from __future__ import annotations

import dis
import hashlib
import inspect
from collections.abc import Iterator
from enum import Enum
from functools import cached_property, partial
from types import CodeType
from typing import Any

from ._checksums import function_in, source_of
from ._user_files import import_helper, is_installed, is_users
from .rules import Rules

MAX_DEPTH = 40

# A list or a dictionary that was empty when it was first seen may be a cache, so it does not count.
caches: dict[int, Any] = {}


def of_rules(rules: Rules, params: dict[str, Any]) -> str:
    hasher = Hasher(type(rules).__module__.partition(".")[0])
    text = hasher.read((sorted(params.items()), rules), 0)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class Hasher:
    """Writes values as text that is the same in every process."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.seen: dict[int, Any] = {}

    def is_own(self, module: str | None) -> bool:
        return (module or "").partition(".")[0] == self.package or is_users(module)

    def is_cache(self, value: Any) -> bool:
        if isinstance(value, (list, dict, set)) and not value:
            caches[id(value)] = value
        return id(value) in caches

    def read(self, value: Any, depth: int) -> str:
        if value is None or isinstance(value, (int, float, str, bytes, range)):
            return repr(value)
        if depth > MAX_DEPTH:
            return ""
        if isinstance(value, (tuple, frozenset)):
            return self.read_items(value, depth + 1)
        if self.is_cache(value) or id(value) in self.seen:
            return ""
        self.seen[id(value)] = value
        if isinstance(value, (list, dict, set)) or hasattr(type(value), "tolist"):
            return self.read_items(value, depth + 1)
        return self.read(tuple(self.parts_of(value)), depth)

    def read_items(self, value: Any, depth: int) -> str:
        if hasattr(type(value), "tolist"):
            return repr(value.tolist())
        items = list(value.items() if isinstance(value, dict) else value)
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            # A dictionary that is filled from a set has another order in each process.
            items.sort(key=lambda item: item[0])
        if isinstance(value, (set, frozenset)):
            # What has been seen already must not depend on the order of a set.
            items.sort(key=repr)
        parts = [self.read(item, depth) for item in items]
        return hashlib.sha256(",".join(parts).encode(errors="replace")).hexdigest()

    def parts_of(self, value: Any) -> Iterator[Any]:
        if isinstance(value, partial):
            yield value.func, value.args, tuple(value.keywords.items())
        elif function := function_in(value):
            yield from self.parts_of_function(function)
        elif isinstance(value, type):
            yield value.__name__
            for parent in value.__mro__:
                if self.is_own(parent.__module__):
                    yield attributes_of(parent)
        elif not inspect.ismodule(value):
            yield type(value)
            if isinstance(value, Enum):
                yield value.value
            elif self.is_own(type(value).__module__):
                yield attributes_of(value)
            elif not callable(value) and " at 0x" not in repr(value):
                yield repr(value)

    def parts_of_function(self, function: Any) -> Iterator[Any]:
        yield function.__name__
        if not self.is_own(function.__globals__.get("__name__")):
            return
        lines = (line.rstrip() for line in source_of(function).splitlines())
        yield b"\n".join(line for line in lines if line and not line.lstrip().startswith(b"#"))
        yield function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        yield tuple(inspect.getclosurevars(function).nonlocals.items())
        names = sorted(set(names_in(function.__code__)))
        for value in [*values_named(names, function.__globals__), *imported_by(function)]:
            yield value
            if inspect.ismodule(value) and self.is_own(value.__name__):
                yield values_named(names, vars(value))


def attributes_of(value: Any) -> tuple[tuple[str, Any], ...]:
    """What an object or a class holds. A drawing changes no result, so `draw` is left out."""
    kind = value if isinstance(value, type) else type(value)
    left_out = ["draw", "_arguments"] if issubclass(kind, Rules) else []
    if not isinstance(value, type):
        members = inspect.getmembers(kind, lambda member: isinstance(member, cached_property))
        left_out += [name for name, _ in members]
    slots = {name: getattr(value, name, None) for name in getattr(kind, "__slots__", ())}
    return tuple(
        (name, part)
        for name, part in sorted({**slots, **getattr(value, "__dict__", {})}.items())
        if name not in left_out
        and (is_handwritten(part) or not (name.startswith("_") and name.endswith("_")))
    )


def is_handwritten(part: Any) -> bool:
    """Whether it is a method that the user wrote. Generated ones differ between Python's versions."""
    if not inspect.isfunction(part) or part.__name__ == "__annotate__":
        return False
    file = part.__code__.co_filename
    return file != "<string>" and not is_installed(file)


def imported_by(function: Any) -> Iterator[Any]:
    """The user's modules that a function imports as it runs."""
    for instruction in dis.get_instructions(function):
        if instruction.opname == "IMPORT_NAME" and instruction.argval.isidentifier():
            yield import_helper(instruction.argval)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def values_named(names: list[str], scope: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(scope[name] for name in names if name in scope and not name.startswith("__"))
