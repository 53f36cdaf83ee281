"""From a function's arguments to a config."""

from __future__ import annotations

import inspect
import json
import os
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any, Callable, NamedTuple, TypeVar, Union

from . import _checksums, _entrants, _fingerprints
from ._arguments import check
from ._driver import AgentDriver
from ._long_calls import call
from ._native import Config, Game, ProgressObserver
from ._values import as_toml, inline, plain, storable
from .agents import Agent
from .errors import InputError
from .games import game as read_game
from .rules import Rules

T = TypeVar("T")
PathLike = Union[str, "os.PathLike[str]"]
# A `pyspiel` game is a source too, but has no type to name it by.
Source = Union[PathLike, Game, Rules, Callable[..., Any], Mapping[str, Any]]


class PythonEntrant(NamedTuple):
    """An agent in this process, as the native code takes it."""

    with_keys: Callable[[str], tuple[Callable[[], AgentDriver], str | None]]
    defaults: str
    check: Callable[[Game], None]
    source_checksum: str
    objects_checksum: str
    version: str | None


class Prepared(NamedTuple):
    config: Config
    agent_threads: set[int]
    """The threads that have run an agent of this config, and that Ctrl-C must reach."""
    game: Game | None
    """The config may only refer to this game, which must therefore be kept alive."""

    def call(self, work: Callable[[ProgressObserver, Config], T], progress: bool | None) -> T:
        return call(lambda observer: work(observer, self.config), progress, self.agent_threads)


def set_default_interpreter() -> None:
    """Names this interpreter for `type = "python"`, which needs one that has this package."""
    if sys.executable:
        os.environ.setdefault("TOURNOI_PYTHON", sys.executable)


def driver_with_keys(
    agent: Any, threads: set[int], is_kept: bool, keys: str
) -> tuple[Callable[[], AgentDriver], str | None]:
    """A function that makes a driver, and the agent's fingerprint if its games are kept."""
    agent = _entrants.with_keys(agent, json.loads(keys))
    make = _entrants.read(agent)
    assert callable(make)
    return partial(AgentDriver, make, threads), _fingerprints.of_agent(agent) if is_kept else None


def table_of(game: Game) -> dict[str, Any]:
    description = game._description()
    return game._table() if description is None else dict(description.reference())


def open_game(source: Any) -> tuple[Config, Game]:
    """The config that a bare game stands for."""
    is_agent = isinstance(source, Agent) or Agent in getattr(source, "__mro__", ())
    if is_agent or (inspect.isfunction(source) and not _entrants.takes(source, 0)):
        raise InputError(
            f"the first argument is a config or a game, not {source!r}; agents come after it"
        )
    game = read_game(source)
    if game._description() is None:
        return Config.open(str(game)), game
    keys = table_of(game)
    return Config.open(inline(keys.pop("type"), keys)), game


def configure(
    source: Source,
    agents: Mapping[str, Any] | None,
    settings: Mapping[str, Any] | None,
    seed: int | None,
    threads: int | None,
    is_kept: bool = False,
) -> Prepared:
    """`is_kept` says that the games go to a run folder."""
    set_default_interpreter()
    game = None
    if isinstance(source, Mapping):
        tables = plain(source)
        if not isinstance(tables.get("game", {}), (Mapping, list)):
            game = read_game(tables["game"])
            tables["game"] = plain(table_of(game))
        # A seed may be too large for TOML's integers.
        own_seed = tables.pop("seed", None)
        if seed is None and "seed" not in (settings or {}):
            seed = None if own_seed is None else check("seed", own_seed)
        config = Config.from_dict(tables)
    elif isinstance(source, (str, os.PathLike)):
        config = Config.open(check("config", source, "file"))
    else:
        config, game = open_game(source)
    agent_threads: set[int] = set()
    for name, agent in (agents or {}).items():
        if (text := _entrants.text_of(agent)) is not None:
            config = config.with_agent(name, text)
            continue
        if not callable(agent):
            _entrants.read(agent)
        python_entrant = PythonEntrant(
            partial(driver_with_keys, agent, agent_threads, is_kept),
            json.dumps(storable(_entrants.defaults_of(agent))),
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
    return Prepared(config.with_options(seed, threads), agent_threads, game)
