"""A fitted scikit-learn classifier as an agent."""

from __future__ import annotations

from typing import Any

from ._extras import require
from .agents import Agent, Turn
from .errors import InputError

MAX_REMEMBERED = 100_000

Row = tuple[int, ...]


class Classifier(Agent):
    """Plays as the bundled learners do, by models that were fitted to `tournoi.generate`'s rows.

    `Classifier(model)` uses one model for every decision, and `Classifier(guess=model)` one for
    each that is named; the others are made at random. Above 0, `temperature` draws every move by
    its likelihood to the power 1/temperature.
    """

    def __init__(self, model: Any = None, *, temperature: float = 0.0, **by_decision: Any) -> None:
        if not 0 <= temperature <= 100:
            raise InputError(f"temperature: must be from 0 to 100, not {temperature}")
        if model is None and not by_decision:
            raise InputError("give a fitted classifier")
        self.temperature = temperature
        self.usual = None if model is None else Judge(model)
        self.judges = {decision: Judge(own) for decision, own in by_decision.items()}

    def __deepcopy__(self, memo: object) -> Classifier:
        """A classifier is shared, not copied: it has no state, and its models may be large."""
        return self

    def choose(self, turn: Turn) -> str:
        weights = self.policy(turn)
        return turn.rng.choices(list(weights), list(weights.values()))[0]

    def policy(self, turn: Turn) -> dict[str, float]:
        for unknown in self.judges.keys() - turn.game.decisions:
            raise InputError(f"the game's decisions are {turn.game.decisions}, not `{unknown}`")
        judge = self.judges.get(turn.decision, self.usual)
        if judge is None:
            return dict.fromkeys(turn.legal, 1.0)
        view = turn._native_view()
        rows = [tuple(row) for row in view.features()]
        answers = judge.predict(rows, turn.game.feature_names)
        labels = view.labels()
        if labels is None:
            likelihoods = [answer.get(1, 0.0) for answer in answers]
        else:
            likelihoods = [answers[0].get(label, 0.0) for label in labels]
        return dict(zip(turn.legal, view.weigh(likelihoods, self.temperature)))


# An agent's checksum pickles its attributes, so this class's name and those of `Classifier`'s
# attributes are part of stored runs.
class Judge:
    """A model with a cache of its predictions, since most games repeat the same few rows."""

    def __init__(self, model: Any) -> None:
        if not hasattr(model, "classes_"):
            raise InputError(f"{type(model).__name__} is not a classifier that has been fitted")
        self.model = model
        self.known: dict[Row, dict[int, float]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Judge, (self.model,)

    def predict(self, rows: list[Row], names: list[str]) -> list[dict[int, float]]:
        """For each row, the likelihood of each label."""
        if len(self.known) > MAX_REMEMBERED:
            self.known = {}
        known = self.known
        new = [row for row in dict.fromkeys(rows) if row not in known]
        if new:
            known.update(zip(new, self.ask(new, names)))
        return [known[row] for row in rows]

    def ask(self, rows: list[Row], names: list[str]) -> list[dict[int, float]]:
        table: Any = rows
        if hasattr(self.model, "feature_names_in_"):
            require("pandas")
            import pandas as pd

            table = pd.DataFrame(rows, columns=names)[list(self.model.feature_names_in_)]
        if not hasattr(self.model, "predict_proba"):
            return [{int(label): 1.0} for label in self.model.predict(table)]
        labels = [int(label) for label in self.model.classes_]
        return [dict(zip(labels, row)) for row in self.model.predict_proba(table).tolist()]
