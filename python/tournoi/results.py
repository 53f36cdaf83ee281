"""What experiments return."""

from __future__ import annotations

import json
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._extras import require
from ._long_calls import call
from ._native import StoredRun
from ._temporary import TemporaryFolder
from .errors import UnsupportedError

if TYPE_CHECKING:
    import pandas as pd

SCORE_KEYS = ["score", "score_low", "score_high"]
GAME_COLUMNS = ["game", "point", "seats", "moves", "payoffs", "winner", "length", "ending"]


class Report(dict[str, Any]):
    """What a command prints with `--json`. It prints as the command does without, and its keys
    are also attributes."""

    def __init__(self, printed: tuple[str, str]) -> None:
        as_json, self._text = printed
        super().__init__(json.loads(as_json))

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self._text)}</pre>"


def frame(data: Any, columns: list[str] | None = None) -> pd.DataFrame:
    require("pandas")
    import pandas as pd

    return pd.DataFrame(data, columns=columns)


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

    @property
    def folders(self) -> list[Path]:
        """The folders where the run's games are kept."""
        return [self._temporary.path] if self._temporary else self._folders

    def standings(self) -> pd.DataFrame:
        """A row for each point and agent, with a column for each swept key."""
        return frame(self._standings())

    def games(self) -> pd.DataFrame:
        """A row for each game. `winner` and `forfeit_seat` are seats, and `winning_agent` a name."""
        require("pandas")
        rows = call(self._stored().games)
        for row in rows:
            forfeit = row.pop("forfeit", {})
            row["winning_agent"] = row["winner"] and row["seats"][row["winner"] - 1]
            row["forfeit_seat"] = forfeit.get("seat")
            row["forfeit"] = forfeit.get("reason")
        games = frame(rows, [*GAME_COLUMNS, "winning_agent", "forfeit_seat", "forfeit"])
        return games.astype({"winner": "Int64", "forfeit_seat": "Int64"})

    def moves(self) -> pd.DataFrame:
        """A row for each move, with its `game`, `point`, `number`, `round`, `seat` and `agent`."""
        require("pandas")
        return frame(call(self._stored().moves))

    def feedback(self, agent: str) -> Report:
        """What `tournoi report --agent` says: forfeits with their tracebacks, among the rest."""
        stored = self._stored()
        return Report(call(lambda observer: stored.feedback(observer, agent))[0])

    def _stored(self) -> StoredRun:
        if not self.folders:
            raise UnsupportedError("the games were not kept; leave `keep_games` on")
        return StoredRun(self.folders)

    def _standings(self) -> list[dict[str, Any]]:
        return [
            {"point": number, **point["params"], "rank": row["rank"], "agent": row["name"], **row}
            for number, point in enumerate(self.summary["points"], 1)
            for row in point["standings"]
        ]

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        swept = list(self.summary["points"][0]["params"])
        counts = ["games", "wins", "draws", "losses", "forfeits"]
        rows = [html_row("th", [*swept, "#", "agent", *counts, "score", "95% interval", "Elo"])]
        for row in self._standings():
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
        return f"<table><caption>{headline}</caption>{''.join(rows)}</table>"


def html_row(tag: str, cells: list[Any]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"
