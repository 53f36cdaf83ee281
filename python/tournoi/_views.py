"""The views of a game from Python, as JSON and for another process."""

from __future__ import annotations

import base64
import dataclasses
import enum
import functools
import importlib
import io
import pickle
from collections import deque
from collections.abc import Mapping
from typing import Any

from .rules import Rules


def simplify(value: Any, allows_objects: bool) -> Any:
    """A value that is one step nearer to JSON. Objects are allowed in a state that is its own view,
    since there nothing is hidden that one could give away."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (range, deque, bytes, bytearray)):
        return list(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, (set, frozenset)):
        if not allows_objects:
            raise TypeError("it holds a set, whose order changes from run to run; sort it")
        return sorted(value, key=repr)
    if allows_objects and not callable(value):
        slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
        names = [*getattr(value, "__dict__", ()), *slots]
        parts = {name: getattr(value, name, None) for name in names}
        if parts:
            return {name: part for name, part in parts.items() if not isinstance(part, Rules)}
    raise TypeError(
        f"it holds a {type(value).__name__}; use numbers, strings, lists, tuples and dictionaries"
    )


def pack(rules: Rules, value: Any) -> str:
    """A pickle as text. Each process has its own name for the module of the rules."""

    class Packer(pickle.Pickler):
        def persistent_id(self, part: Any) -> Any:
            if part is rules:
                return ()
            # A module that has been loaded again has other classes of the same names.
            if isinstance(part, type) and part.__module__ != "builtins":
                is_beside_rules = part.__module__ == type(rules).__module__
                return None if is_beside_rules else part.__module__, part.__qualname__
            return None

    file = io.BytesIO()
    Packer(file, protocol=4).dump(value)
    return base64.b64encode(file.getvalue()).decode()


def unpack(rules: Rules, text: str) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, names: Any) -> Any:
            if not names:
                return rules
            module = importlib.import_module(names[0] or type(rules).__module__)
            return functools.reduce(getattr, names[1].split("."), module)

    return Unpacker(io.BytesIO(base64.b64decode(text))).load()
