"""What the commands print, as dictionaries and frames."""

from __future__ import annotations

import json
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

from ._extras import require

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

GAP_COLUMNS = ["ahead", "behind", "elo", "margin", "los", "too_close"]
POSITION_COLUMNS = ["position", "move", "better", "times", "cost", "proven", "game", "number"]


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


class Ratings(Report):
    """What `tournoi.rate` returns."""

    def standings(self) -> pd.DataFrame:
        """A row for each agent. Those that never met the ranked ones have no rank and no Elo."""
        return frame(list(standings_of(self)))

    def head_to_head(self) -> pd.DataFrame:
        """A row for each `agent` and `opponent` that have met, with the agent's `score`."""
        return frame(list(meetings_of(self)), ["agent", "opponent", "score"])

    def gaps(self) -> pd.DataFrame:
        """A row for each agent and the next."""
        return frame(self["gaps"], GAP_COLUMNS)


class Mistakes(Report):
    """What `tournoi.grade` returns for a run."""

    def by_agent(self) -> pd.DataFrame:
        """A row for each point and agent, with its losses and its counts of moves."""
        rows = [{"agent": own["name"], **own["params"], **own} for own in self["agents"]]
        return frame(rows).drop(columns=["name", "params", "positions"], errors="ignore")

    def positions(self) -> pd.DataFrame:
        """A row for each of an agent's most costly mistakes, with the `better` moves."""
        rows = [
            {"agent": own["name"], **own["params"], **position}
            for own in self["agents"]
            for position in own["positions"]
        ]
        return frame(rows, ["agent", *POSITION_COLUMNS, "comment"])


def frame(data: Any, columns: list[str] | None = None) -> pd.DataFrame:
    """The `columns` are those that a frame without rows has."""
    require("pandas")
    import pandas as pd

    return pd.DataFrame(data, columns=None if data else columns)


def standings_of(point: dict[str, Any]) -> Iterator[Row]:
    for row in point["standings"]:
        yield {"rank": row["rank"], "agent": row["name"], **row}


def meetings_of(point: dict[str, Any]) -> Iterator[Row]:
    names = [row["name"] for row in point["standings"]]
    for agent, scores in zip(names, point["head_to_head"]):
        for opponent, score in zip(names, scores):
            if score is not None:
                yield {"agent": agent, "opponent": opponent, "score": score}
