"""Python's values, as a config holds them."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Mapping
from typing import Any

from ._native import Config


def plain(value: Any) -> Any:
    """The value without paths, ranges or numpy's types. A key whose value is `None` is left
    unset."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, (list, tuple, range)):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(type(value), "tolist") else value


def as_toml(value: Any) -> str:
    return Config.write_value(plain(value))


def inline(text: str, keys: Mapping[str, Any]) -> str:
    """Adds keys to a game or an agent that is written `type:key=value`."""
    pairs = [f"{key}={as_toml(value)}" for key, value in plain(keys).items()]
    if not pairs:
        return text
    return text + ("," if ":" in text else ":") + ",".join(pairs)


def storable(params: dict[str, Any]) -> dict[str, Any]:
    """The keys that a table can hold, as it would give them back."""
    kept = {}
    for key, value in params.items():
        with contextlib.suppress(AttributeError, TypeError, ValueError):
            stored = json.loads(json.dumps(plain(value), allow_nan=False))
            # JSON would turn the keys of a dictionary into text.
            if value is not None and stored == plain(value):
                kept[key] = stored
    return kept
