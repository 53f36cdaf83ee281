"""From a function's arguments to a config."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any, Union

from . import _entrants
from ._driver import AgentDriver
from ._native import Config, Game
from ._values import as_toml, plain
from .errors import InputError

Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, Game, Mapping[str, Any]]

MAX_THREADS = 1024


def set_default_interpreter() -> None:
    """Names this interpreter for `type = "python"`, which needs one that has this package."""
    if sys.executable:
        os.environ.setdefault("TOURNOI_PYTHON", sys.executable)


def check_whole(name: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not (isinstance(value, int) and low <= value <= high):
        raise InputError(f"{name}: must be from {low} to {high}, not {value!r}")


def configure(
    source: Source,
    agents: Mapping[str, Any] | None,
    settings: Mapping[str, Any] | None,
    seed: int | None,
    threads: int | None,
) -> Config:
    set_default_interpreter()
    if isinstance(source, Mapping):
        tables = plain(source)
        # A seed may be too large for TOML's integers.
        own_seed = tables.pop("seed", None)
        if seed is None and "seed" not in (settings or {}):
            seed = own_seed
        config = Config.from_dict(tables)
    elif isinstance(source, (str, os.PathLike, Game)):
        config = Config.open(str(source) if isinstance(source, Game) else source)
    else:
        raise InputError(
            f"the first argument is a config or a game, not {source!r}; agents come after it"
        )
    check_whole("seed", seed, 0, 2**64 - 1)
    check_whole("threads", threads, 1, MAX_THREADS)
    if not isinstance(agents or {}, Mapping):
        raise InputError('agents: give each its name, as in `{"mine": Mine}`')
    for name, agent in (agents or {}).items():
        entrant = _entrants.read(agent)
        if isinstance(entrant, str):
            config = config.with_agent(name, entrant)
            continue
        version = _entrants.version(agent)
        config = config.with_python_agent(name, partial(AgentDriver, entrant), version)
        # More threads would not help, since only one can run Python at a time.
        threads = threads or 1
    for key, value in (settings or {}).items():
        config = config.set(key, as_toml(value))
    return config.with_options(seed, threads)
