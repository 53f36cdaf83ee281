"""From a function's arguments to a config."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any, Callable, NamedTuple, Union

from . import _checksums, _entrants
from ._driver import AgentDriver
from ._native import Config, Game
from ._values import as_toml, plain
from .errors import InputError

Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, Game, Mapping[str, Any]]

MAX_THREADS = 1024


class PythonEntrant(NamedTuple):
    """An agent in this process, as the native code takes it."""

    new_driver: Callable[[], AgentDriver]
    check: Callable[[Game], None]
    source_checksum: str
    objects_checksum: str
    version: str | None


class Prepared(NamedTuple):
    config: Config
    agent_threads: set[int]
    """The threads that have run an agent of this config, and that Ctrl-C must reach."""


def set_default_interpreter() -> None:
    """Names this interpreter for `type = "python"`, which needs one that has this package."""
    if sys.executable:
        os.environ.setdefault("TOURNOI_PYTHON", sys.executable)


def check_whole(name: str, value: int | None, low: int, high: int) -> None:
    is_whole = value is not None and hasattr(value, "__index__")
    if value is not None and not (is_whole and low <= operator.index(value) <= high):
        raise InputError(f"{name}: must be from {low} to {high}, not {value!r}")


def configure(
    source: Source,
    agents: Mapping[str, Any] | None,
    settings: Mapping[str, Any] | None,
    seed: int | None,
    threads: int | None,
) -> Prepared:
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
    agent_threads: set[int] = set()
    for name, agent in (agents or {}).items():
        entrant = _entrants.read(agent)
        if isinstance(entrant, str):
            config = config.with_agent(name, entrant)
            continue
        python_entrant = PythonEntrant(
            partial(AgentDriver, entrant, agent_threads),
            partial(_entrants.check, agent),
            _checksums.of_source(agent),
            _checksums.of_objects(agent),
            _entrants.version_of(agent),
        )
        config = config.with_python_agent(name, python_entrant)
        # More threads would not help, since only one can run Python at a time.
        threads = threads or 1
    for key, value in (settings or {}).items():
        config = config.set(key, as_toml(value))
    return Prepared(config.with_options(seed, threads), agent_threads)
