"""What experiments return."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable

from ._arguments import check, checked
from ._extras import require
from ._long_calls import call
from ._native import StoredRun
from ._temporary import TemporaryFolder
from .charts import Chart, Charts
from .errors import ConflictError, TournoiError, UnsupportedError
from .reports import GAP_COLUMNS, Report, Row, frame, meetings_of, standings_of

if TYPE_CHECKING:
    import pandas as pd

SCORE_KEYS = ["score", "score_low", "score_high"]
GAME_COLUMNS = ["game", "point", "seats", "moves", "payoffs", "winner", "length", "ending"]
REVIEW_COLUMNS = [
    *["game", "point", "number", "seat", "agent", "move", "opening", "position", "value"],
    *["mistake", "proven", "cost", "better", "comment"],
]
# A chart takes a pass through the games, which a notebook should not have to wait for unasked.
MAX_GAMES_FOR_PREVIEW = 50_000
STAMPED_BYTES = 2**20


class Results:
    """A run's results. It prints as `tournoi run` does, and shows as a table in a notebook."""

    summary: dict[str, Any]
    """What `tournoi run --json` prints."""

    def __init__(
        self,
        printed: tuple[str, str],
        folders: list[Path],
        temporary: TemporaryFolder | None = None,
    ) -> None:
        as_json, self._text = printed
        self.summary = json.loads(as_json)
        self._folders = folders
        self._temporary = temporary
        self._stamps = [stamp_of_games(folder) for folder in folders]

    @property
    def folders(self) -> list[Path]:
        """The folders where the run's games are kept."""
        return [self._temporary.path] if self._temporary else self._folders

    def standings(self) -> pd.DataFrame:
        """A row for each point and agent, with a column for each swept key."""
        return frame(self._rows(standings_of))

    def head_to_head(self) -> pd.DataFrame:
        """A row for each point, `agent` and `opponent` that have met, with the agent's `score`."""
        return frame(self._rows(meetings_of), ["point", "agent", "opponent", "score"])

    def gaps(self) -> pd.DataFrame:
        """A row for each point, and each agent there with the next."""
        return frame(self._rows(lambda point: point["gaps"]), ["point", *GAP_COLUMNS])

    def charts(self) -> Charts:
        """The report's charts, which a notebook shows and `save(folder)` writes as SVG files."""
        return Charts((name, Chart(svg)) for name, svg in call(self._stored().charts))

    def games(self) -> pd.DataFrame:
        """A row for each game. `winner` and `forfeit_seat` are seats, and `winning_agent` a name."""
        require("pandas")
        rows = call(self._stored().games)
        for row in rows:
            forfeit = row.pop("forfeit", {})
            row["winning_agent"] = row["winner"] and row["seats"][row["winner"] - 1]
            row["forfeit_seat"] = forfeit.get("seat")
            row["forfeit"] = forfeit.get("reason")
        columns = [*GAME_COLUMNS, "winning_agent", "forfeit_seat", "forfeit"]
        games = frame(rows, columns)[columns].astype({"winner": "Int64", "forfeit_seat": "Int64"})
        return self._with_swept_keys(games)

    def moves(self) -> pd.DataFrame:
        """A row for each move, with its `game`, `point`, `number`, `round`, `seat` and `agent`."""
        require("pandas")
        return self._with_swept_keys(frame(call(self._stored().moves)))

    @checked
    def review(self, number: int) -> pd.DataFrame:
        """A row for each move of one game, with the verdict of `tournoi replay --review`."""
        require("pandas")
        stored = self._stored()
        return self._reviewed_moves([call(lambda observer: stored.review(observer, number))])

    @checked
    def mistakes(
        self, *, nodes: int | None = None, threads: int | None = None, progress: bool | None = None
    ) -> pd.DataFrame:
        """Like `review`, with a row for each mistake in any game. `tournoi.grade` sums them up."""
        require("pandas")
        stored = self._stored()
        _, games = call(lambda observer: stored.grade(observer, nodes, threads, True), progress)
        return self._reviewed_moves(games)

    def feedback(self, agent: str) -> Report:
        """What `tournoi report --agent` says: forfeits with their tracebacks, among the rest."""
        stored, name = self._stored(), check("agent", agent, "text")
        return Report(call(lambda observer: stored.feedback(observer, name))[0])

    def _stored(self) -> StoredRun:
        if not self.folders:
            raise UnsupportedError("the games were not kept; leave `keep_games` on")
        for folder, stamp in zip(self._folders, self._stamps):
            if stamp and stamp_of_games(folder, stamp[0]) not in (stamp, None):
                raise ConflictError(
                    f"{folder} now has other games than these results; `tournoi.load` opens it as it"
                    " is, and the games that a redo has set aside are in its folder `replaced`"
                )
        return StoredRun(self.folders)

    def _rows(self, rows_of: Callable[[dict[str, Any]], Iterable[Row]]) -> list[Row]:
        return [
            {"point": number, **point["params"], **row}
            for number, point in enumerate(self.summary["points"], 1)
            for row in rows_of(point)
        ]

    def _reviewed_moves(self, games: list[Row]) -> pd.DataFrame:
        rows = [
            {"game": game["game"], "point": game["point"], **move}
            for game in games
            for move in game["moves"]
        ]
        return self._with_swept_keys(frame(rows, REVIEW_COLUMNS))

    def _with_swept_keys(self, table: pd.DataFrame) -> pd.DataFrame:
        """Adds a column for each swept key, after `game` and `point`."""
        points = self.summary["points"]
        for place, key in enumerate(points[0]["params"], 2):
            values = [points[point - 1]["params"][key] for point in table["point"]]
            table.insert(place, key, frame({key: values})[key])
        return table

    def _first_chart(self) -> str:
        if sum(point["games"] for point in self.summary["points"]) > MAX_GAMES_FOR_PREVIEW:
            return ""
        try:
            return next(iter(self.charts().values()), "")
        except TournoiError:
            return ""

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        swept = list(self.summary["points"][0]["params"])
        counts = ["games", "wins", "draws", "losses", "forfeits"]
        rows = [html_row("th", [*swept, "#", "agent", *counts, "score", "95% interval", "Elo"])]
        for row in self._rows(standings_of):
            cells = [row[key] for key in [*swept, "rank", "agent", *counts]]
            cells[len(swept)] = row["rank"] or "-"
            if row["games"]:
                in_units = "payoff_range" in self.summary["points"][row["point"] - 1]
                style = ".4g" if in_units else ".1%"
                score, low, high = (format(row[key], style) for key in SCORE_KEYS)
                elo = "" if row["elo"] is None else f"{row['elo']:+.0f}"
                interval = f"{low} to {high}" if in_units else f"{low}–{high}"
                cells += [score, interval, "retired" if row.get("retired") else elo]
            rows.append(html_row("td", cells))
        headline = escape(self._text.partition("\n")[0])
        return f"<table><caption>{headline}</caption>{''.join(rows)}</table>{self._first_chart()}"


def stamp_of_games(folder: Path, length: int | None = None) -> tuple[int, int] | None:
    """The length of a run's games, and a checksum of the last before it, which a redo changes."""
    try:
        with open(folder / "games.jsonl", "rb") as games:
            length = games.seek(0, os.SEEK_END) if length is None else length
            start = games.seek(max(length - STAMPED_BYTES, 0))
            return length, zlib.crc32(games.read(length - start))
    except OSError:
        return None


def html_row(tag: str, cells: list[Any]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"
