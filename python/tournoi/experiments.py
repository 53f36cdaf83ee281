"""The commands, as functions. Each lets other threads run, and stops on Ctrl-C.

A `config` is the name of a bundled one, a path, a dictionary of a config's tables, or a game, which
stands for 2,000 games of `random`. `agents` join those of the config, and `set` overrides its keys
as `--set` does. Progress shows on a terminal or in a notebook, unless `progress` says otherwise.
Warnings go to the logger `tournoi`.
"""

from __future__ import annotations

import os
import pathlib
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._configs import MAX_THREADS, Path, Source, check_whole, configure
from ._entrants import name_of
from ._extras import require
from ._game_sources import make_known
from ._long_calls import call, log, printable
from ._temporary import TemporaryFolder
from ._values import plain
from .errors import InputError
from .games import game as read_game
from .results import Report, Results

if TYPE_CHECKING:
    import pandas as pd

# The games that an agent plays against `random`, in which its blunders are counted.
GAMES_TO_GRADE = 200


def run(
    config: Source,
    agents: Mapping[str, Any] | None = None,
    *,
    out: Path | None = None,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    redo: str | Sequence[str] = (),
    shard: tuple[int, int] | None = None,
    keep_games: bool = True,
    progress: bool | None = None,
) -> Results:
    """Plays a tournament.

    An agent is a subclass of `Agent`; an instance of one, which each seat gets a copy of; a function
    from a turn to a move; a fitted classifier; or text such as `mcts:playouts=100`. With agents that
    are written in Python, `threads` defaults to 1.

    `out` is a run folder, which the same call resumes. Without it, the games are kept in a temporary
    one for as long as the results are, unless `keep_games` is off.
    """
    prepared = configure(config, agents, set, seed, threads)
    names = [redo] if isinstance(redo, str) else list(redo)
    temporary = TemporaryFolder() if out is None and keep_games else None
    folder = temporary.path if temporary else out
    try:
        work = partial(_native.run, folder=folder, redo=names, shard=shard)
        printed = prepared.call(work, progress)
    except BaseException:
        if temporary:
            temporary.remove()
        raise
    results = Results(printed, [] if out is None else [pathlib.Path(out).resolve()], temporary)
    for warning in results.summary["warnings"]:
        log.warning("%s", printable(warning))
    return results


def load(folder: Path, *other_shards: Path, game: Any = None) -> Results:
    """Opens a run folder, or the folders of all shards of one run.

    No code that a folder names is run. What takes the rules of a game from Python, such as
    `moves()`, needs that `game`, unless this process has used it already.
    """
    if game is not None:
        make_known(game)
    folders = [pathlib.Path(path) for path in (folder, *other_shards)]
    printed = call(_native.StoredRun(folders).summary)
    return Results(printed, [path.resolve() for path in folders])


def grade(
    config: Source,
    agent: Any = None,
    *,
    agents: Mapping[str, Any] | None = None,
    samples: int | None = None,
    nodes: int | None = None,
    explain: bool = False,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Says how far from perfect one agent is at a game, or each agent of a config.

    The report's `agents` has every grade. If `agent` is given, its own fields, such as
    `best_response_score`, are also the report's.
    """
    extra_agents = dict(agents or {})
    if agent is not None:
        name = name_of(agent)
        extra_agents = {name: agent, **extra_agents}
        config, extra_agents = contest_for(config, extra_agents)
    check_whole("samples", samples, 0, 2**32 - 1)
    check_whole("nodes", nodes, 0, 2**64 - 1)
    prepared = configure(config, extra_agents, set, seed, threads)
    work = partial(_native.grade, samples=samples, nodes=nodes, explain=explain)
    report = Report(prepared.call(work, progress))
    if agent is not None:
        report.update(next(own for own in report["agents"] if own["name"] == name))
    return report


def tune(
    config: Source,
    agents: Mapping[str, Any] | None = None,
    *,
    out: Path | None = None,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Searches the ranges of the config's `[tune]` table, and confirms the best values.

    To tune a class, enter its file as `type = "python"`: its `params` go to the constructor.
    """
    prepared = configure(config, agents, set, seed, threads)
    report = Report(prepared.call(partial(_native.tune, folder=out), progress))
    for warning in report["warnings"]:
        log.warning("%s", printable(warning))
    return report


def contest_for(config: Source, agents: dict[str, Any]) -> tuple[Source, dict[str, Any]]:
    """A bare game becomes a config without agents of its own."""
    if isinstance(config, Mapping):
        return config, agents
    try:
        rules = read_game(config)
    except InputError:
        return config, agents
    if rules.perfect_information:
        agents.setdefault("random", "random")
    return {"seed": 1, "game": rules, "match": {"games": GAMES_TO_GRADE}}, agents


@overload
def generate(
    config: Source | Results,
    out: None = None,
    *,
    agents: Mapping[str, Any] | None = None,
    teacher: str | None = None,
    extra_features: bool = False,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame: ...


@overload
def generate(
    config: Source | Results,
    out: Path,
    *,
    agents: Mapping[str, Any] | None = None,
    teacher: str | None = None,
    extra_features: bool = False,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> pathlib.Path: ...


def generate(
    config: Source | Results,
    out: Path | None = None,
    *,
    agents: Mapping[str, Any] | None = None,
    teacher: str | None = None,
    extra_features: bool = False,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame | pathlib.Path:
    """A data set from a config's games or from a run's, as a frame or in the CSV file `out`.

    The features are the game's `feature_names`, and the target is `label`: by hindsight, or the move
    of the agent that `teacher` names. `extra_features` adds the game's `extra_feature_names`.
    """
    if not isinstance(config, Results):
        prepared = configure(config, agents, set, seed, threads)
    elif agents or set or seed is not None:
        raise InputError("a run has been played already, so nothing can change it")

    def write(file: Path) -> None:
        work = partial(_native.generate, out=file, teacher=teacher, extra_features=extra_features)
        if isinstance(config, Results):
            stored = config._stored()
            call(lambda observer: work(observer, stored), progress)
        else:
            prepared.call(work, progress)

    if out is not None:
        write(out)
        return pathlib.Path(out)
    require("pandas")
    import pandas as pd

    with tempfile.TemporaryDirectory(prefix="tournoi-") as folder:
        file = pathlib.Path(folder, "data.csv")
        write(file)
        return pd.read_csv(file)


def train(
    data: Path | pd.DataFrame,
    out: Path,
    model: str = "auto",
    *,
    progress: bool | None = None,
    **settings: Any,
) -> Report:
    """Fits a bundled learner, and writes the file `out` for `model:model=FILE` to play.

    `settings` are the options of `tournoi train`, such as `max_depth=8`.
    """
    kind = None if model == "auto" else model
    with tempfile.TemporaryDirectory(prefix="tournoi-") as folder:
        if isinstance(data, (str, os.PathLike)):
            file = pathlib.Path(data)
        else:
            file = pathlib.Path(folder, "data.csv")
            data.to_csv(file, index=False)
        keys = plain(settings)
        return Report(
            call(lambda observer: _native.train(observer, file, out, kind, keys), progress)
        )


def solve(
    game: Any,
    *,
    effort: float = 1.0,
    target: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **keys: Any,
) -> Report:
    """Solves a game: exactly where that can be done, and otherwise by CFR."""
    rules = read_game(game, **keys)
    check_whole("threads", threads, 1, MAX_THREADS)
    return Report(
        call(lambda observer: _native.solve(observer, rules, effort, target, threads), progress)
    )
