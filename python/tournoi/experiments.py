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
from ._arguments import brief, check, checked
from ._configs import PathLike, Source, configure
from ._entrants import name_of
from ._extras import require
from ._game_sources import make_known
from ._long_calls import call, log_messages
from ._temporary import TemporaryFolder
from ._values import plain
from .errors import InputError
from .games import game as read_game
from .reports import Mistakes, Ratings, Report
from .results import Results

if TYPE_CHECKING:
    import pandas as pd

# The games that an agent plays against `random`, in which its blunders are counted.
GAMES_TO_GRADE = 200
ALREADY_PLAYED = "a run has been played already, so leave out `agent`, `agents`, `set` and `seed`"


@checked
def run(
    config: Source,
    agents: Mapping[str, Any] | None = None,
    *,
    out: PathLike | None = None,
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
    are written in Python, `threads` defaults to 1. The arguments of a class or a function can be set
    and swept, as `agents.NAME.ARGUMENT`.

    `out` is a run folder, which the same call resumes. Without it, the games are kept in a temporary
    one for as long as the results are, unless `keep_games` is off.
    """
    prepared = configure(config, agents, set, seed, threads, is_kept=out is not None or keep_games)
    temporary = TemporaryFolder() if out is None and keep_games else None
    folder = temporary.path if temporary else out
    try:
        work = partial(_native.run, folder=folder, redo=list(redo), shard=shard)
        printed = prepared.call(work, progress)
    except BaseException:
        if temporary:
            temporary.remove()
        raise
    results = Results(printed, [] if out is None else [pathlib.Path(out).resolve()], temporary)
    warn(results.summary)
    return results


def warn(report: Mapping[str, Any]) -> None:
    log_messages((True, warning) for warning in report["warnings"])


@checked
def load(folder: PathLike, *other_shards: PathLike, game: Any = None) -> Results:
    """Opens a run folder, or the folders of all shards of one run.

    No code that a folder names is run. What takes the rules of a game from Python, such as
    `moves()`, needs that `game`, unless this process has used it already.
    """
    if game is not None:
        make_known(game)
    folders = [pathlib.Path(check("folder", path)) for path in (folder, *other_shards)]
    results = Results(call(_native.StoredRun(folders).summary), [own.resolve() for own in folders])
    warn(results.summary)
    return results


@checked
def rate(
    *sources: PathLike | Results | pd.DataFrame | Sequence[PathLike | Results | pd.DataFrame],
    anchor: str | None = None,
    progress: bool | None = None,
) -> Ratings:
    """Fits one ranking to several sources of one game: results, run folders, CSV files and frames.

    A file or a frame has a row for each seat of each game, with the columns `game`, `agent` and
    `payoff`, and perhaps `seat`. The agent that `anchor` names has the Elo 0.
    """
    listed = [
        own for item in sources for own in (item if isinstance(item, (list, tuple)) else [item])
    ]
    paths: list[tuple[PathLike, str | None]] = []
    with tempfile.TemporaryDirectory(prefix="tournoi-") as folder:
        for number, source in enumerate(listed, 1):
            if isinstance(source, Results):
                source._stored()
                label = f"run-{number}" if source._temporary else None
                paths += [(own, label) for own in source.folders]
            else:
                file = as_file("source", source, pathlib.Path(folder, f"{number}.csv"))
                paths.append((file, None if file is source else f"frame-{number}"))
        ratings = Ratings(call(lambda observer: _native.rate(observer, paths, anchor), progress))
    warn(ratings)
    return ratings


def as_file(name: str, data: Any, spare: pathlib.Path) -> Any:
    """A path as it is. A frame is written to the file `spare`."""
    if isinstance(data, (str, os.PathLike)):
        return check(name, data, "file")
    if not hasattr(data, "columns") or not hasattr(data, "to_csv"):
        raise InputError(f"{name}: must be a path or a frame, not {brief(data)}")
    data.to_csv(spare, index=name == "source" and any(data.index.names))
    return spare


@overload
def grade(
    config: Results,
    *,
    nodes: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Mistakes: ...


@overload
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
) -> Report: ...


@checked
def grade(
    config: Source | Results,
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

    Given results or a run folder, it finds the mistakes in the stored games instead.
    """
    if isinstance(config, (str, os.PathLike)) and os.path.isfile(os.path.join(config, "run.json")):
        config = load(config)
    if isinstance(config, Results):
        if agent is not None or agents or set or seed is not None:
            raise InputError(ALREADY_PLAYED)
        if explain or samples is not None:
            raise InputError("`explain` and `samples` need a config or a game, not results")
        stored = config._stored()
        printed, _ = call(lambda observer: stored.grade(observer, nodes, threads, False), progress)
        return Mistakes(printed)
    extra_agents = dict(agents or {})
    if agent is not None:
        name = name_of(agent)
        extra_agents = {name: agent, **extra_agents}
        if rules := bare_game(config):
            config = {"seed": 1, "game": rules, "match": {"games": GAMES_TO_GRADE}}
            if rules.perfect_information:
                extra_agents.setdefault("random", "random")
    prepared = configure(config, extra_agents, set, seed, threads)
    work = partial(_native.grade, samples=samples, nodes=nodes, explain=explain)
    report = Report(prepared.call(work, progress))
    if agent is not None:
        report.update(next(own for own in report["agents"] if own["name"] == name))
    return report


@checked
def tune(
    config: Source,
    agents: Mapping[str, Any] | None = None,
    *,
    out: PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Searches the ranges of the config's `[tune]` table, and confirms the best values.

    The keys of a class among `agents` are the arguments of its constructor.
    """
    prepared = configure(config, agents, set, seed, threads)
    report = Report(prepared.call(partial(_native.tune, folder=out), progress))
    warn(report)
    return report


def bare_game(config: Source) -> _native.Game | None:
    """The game, if that is all that `config` is."""
    try:
        return None if isinstance(config, Mapping) else read_game(config)
    except InputError:
        return None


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
    out: PathLike,
    *,
    agents: Mapping[str, Any] | None = None,
    teacher: str | None = None,
    extra_features: bool = False,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> pathlib.Path: ...


@checked
def generate(
    config: Source | Results,
    out: PathLike | None = None,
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
        raise InputError(ALREADY_PLAYED)

    def write(file: PathLike) -> None:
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


@checked
def train(
    data: PathLike | pd.DataFrame,
    out: PathLike,
    model: str = "auto",
    *,
    progress: bool | None = None,
    **settings: Any,
) -> Report:
    """Fits a bundled learner, and writes the file `out` for `model:model=FILE` to play.

    `settings` are the options of `tournoi train`, such as `max_depth=8`.
    """
    kind = None if check("model", model, "text") == "auto" else model
    with tempfile.TemporaryDirectory(prefix="tournoi-") as folder:
        file = as_file("data", data, pathlib.Path(folder, "data.csv"))
        keys = plain(settings)
        return Report(
            call(lambda observer: _native.train(observer, file, out, kind, keys), progress)
        )


@checked
def solve(
    game: Any,
    *,
    effort: float = 1.0,
    target: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **keys: Any,
) -> Report:
    """Solves a game: exactly where that can be done, and otherwise by CFR.

    `keys` are the game's. For one with the name of an argument here, give `tournoi.game(...)`.
    """
    rules = read_game(game, **keys)
    return Report(
        call(lambda observer: _native.solve(observer, rules, effort, target, threads), progress)
    )
