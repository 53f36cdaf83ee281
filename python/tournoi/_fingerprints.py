"""A checksum of all that an agent can reach, by which `rate` tells its versions apart."""

from __future__ import annotations

import hashlib
import inspect
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from ._checksums import contents, function_in
from ._entrants import defaults_of, version_of
from ._rules_checksum import Hasher

MAX_PATH_LETTERS = 256
CHUNK_BYTES = 1 << 20


def of_agent(agent: Any) -> str | None:
    """`None` if the agent cannot be read. Its games then have to tell."""
    inner, positional = (agent.func, agent.args) if isinstance(agent, partial) else (agent, ())
    # An argument is the same whether it is given or left at its default, and as 1 or as 1.0.
    arguments = {**defaults_of(agent), **getattr(agent, "keywords", {})}
    if version_of(agent) is None:
        parts: Any = inner
    else:
        # The version stands for all but the agent's settings.
        attributes = {} if isinstance(inner, type) else getattr(inner, "__dict__", {})
        parts = sorted(own for own in attributes.items() if isinstance(own[1], (int, float, str)))
    package = str(getattr(inner, "__module__", "")).partition(".")[0]
    try:
        named = [(key, float(own) if type(own) is int else own) for key, own in arguments.items()]
        hasher = AgentHasher("" if package == "tournoi" else package)
        text = hasher.read((parts, positional, sorted(named, key=lambda own: own[0])), 0)
    except Exception:  # noqa: BLE001
        return None
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class AgentHasher(Hasher):
    """Also reads what an agent may have learnt: tables that began empty, models, and files."""

    def is_cache(self, value: Any) -> bool:
        return False

    def read(self, value: Any, depth: int) -> str:
        if isinstance(value, (str, os.PathLike)) and len(os.fspath(value)) <= MAX_PATH_LETTERS:
            return repr(value) + (file_checksum(value) if os.path.isfile(value) else "")
        is_code = isinstance(value, (type, partial)) or inspect.isroutine(value)
        is_plain = type(value).__module__ == "builtins" or self.is_own(type(value).__module__)
        if not (is_code or is_plain) and (pickled := contents(value)):
            return hashlib.sha256(pickled).hexdigest()
        return super().read(value, depth)

    def parts_of(self, value: Any) -> Iterator[Any]:
        yield from super().parts_of(value)
        if inspect.ismethod(value):
            yield value.__self__
        elif (function := function_in(value)) and self.is_own(function.__module__):
            yield tuple(text for text in function.__code__.co_consts if isinstance(text, str))


def file_checksum(path: str | os.PathLike[str]) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()
