"""A fitted scikit-learn classifier as an agent."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from ._arguments import checked
from ._extras import require
from ._native import Game
from .agents import Agent, Turn
from .errors import InputError

MAX_REMEMBERED = 100_000

# So many random games show which labels a game has.
SAMPLE_GAMES = 5
MAX_SAMPLE_MOVES = 1000

Row = tuple[int, ...]


class Sample(NamedTuple):
    """What one of a game's decisions looks like."""

    row: Row
    labels: set[int]
    rates_moves: bool


@lru_cache
def samples_of(game: Game) -> dict[str, Sample]:
    samples: dict[str, Sample] = {}
    for seed in range(SAMPLE_GAMES):
        state, rng = game.start(seed), Random(seed)
        for _ in range(MAX_SAMPLE_MOVES):
            if state.mover is None:
                break
            view = state._movers_view()
            labels = view.labels()
            new = Sample((*view.features()[0], *view.extra_features()), set(), labels is None)
            samples.setdefault(view.decision(), new).labels.update(labels or (0, 1))
            state = state.play(rng.choice(state.legal))
    return samples


class Classifier(Agent):
    """Plays as the bundled learners do, by models that were fitted to `tournoi.generate`'s rows.

    `Classifier(model)` uses one model for every decision, and `Classifier(guess=model)` one for
    each that is named; the others are made at random. Above 0, `temperature` draws every move by
    its likelihood to the power 1/temperature.
    """

    @checked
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
        self._check(turn.game)
        judge = self.judges.get(turn.decision, self.usual)
        if judge is None:
            return dict.fromkeys(turn.legal, 1.0)
        view = turn._native_view()
        rows = [tuple(row) for row in turn.features(judge.uses_extras)]
        answers = judge.predict(rows, judge.names(turn.game))
        labels = view.labels()
        if labels is None:
            likelihoods = [answer.get(1, 0.0) for answer in answers]
        else:
            likelihoods = [answers[0].get(label, 0.0) for label in labels]
        return dict(zip(turn.legal, view.weigh(likelihoods, self.temperature)))

    def _check(self, game: Game) -> None:
        """Refuses a model that was not fitted to this game's rows."""
        for unknown in self.judges.keys() - game.decisions:
            raise InputError(f"the game's decisions are {game.decisions}, not `{unknown}`")
        for decision, judge in self.judges.items():
            judge.check(game, [decision])
        if self.usual is not None:
            self.usual.check(game, game.decisions)


def steps_of(model: Any) -> Iterator[Any]:
    """The estimators that a row passes through, in order."""
    if hasattr(model, "best_estimator_"):
        yield from steps_of(model.best_estimator_)
    elif hasattr(model, "steps"):
        for _, step in model.steps:
            yield from steps_of(step)
    elif model is not None and not isinstance(model, str):
        yield model


def as_label(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None


# The checksum of an agent's objects pickles its attributes, so this class's name and those of
# `Classifier`'s attributes are part of stored runs.
class Judge:
    """A model with a cache of its predictions, since most games repeat the same few rows."""

    def __init__(self, model: Any) -> None:
        if not hasattr(model, "classes_"):
            raise InputError(f"{type(model).__name__} is not a classifier that has been fitted")
        self.model = model
        self.known: dict[Row, dict[int, float]] = {}
        self.checked_games: set[Game] = set()
        self.uses_extras = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Judge, (self.model,)

    def check(self, game: Game, decisions: list[str]) -> None:
        if game in self.checked_games:
            return
        samples = [sample for name, sample in samples_of(game).items() if name in decisions]
        # Only names can ask for the extras, since another game's rows may be just as wide.
        columns = self.fitted("feature_names_in_")
        self.uses_extras = columns is not None and any(
            name in game.extra_feature_names for name in columns
        )
        self.check_columns(game)
        self.check_labels(game, samples)
        try:
            names = self.names(game)
            self.ask([sample.row[: len(names)] for sample in samples], names)
        except Exception as error:
            raise InputError(f"the classifier cannot predict for {game}: {error}") from error
        self.checked_games.add(game)

    def names(self, game: Game) -> list[str]:
        return game.feature_names + (game.extra_feature_names if self.uses_extras else [])

    def check_columns(self, game: Game) -> None:
        names = self.names(game)
        advice = f"fit it to the columns `game.feature_names` of {game}: {', '.join(names)}"
        columns = self.fitted("feature_names_in_")
        if columns is not None and (unknown := [name for name in columns if name not in names]):
            raise InputError(f"the classifier's columns {unknown} are not features; {advice}")
        width = self.fitted("n_features_in_")
        if columns is None and width not in (None, len(names)):
            raise InputError(f"the classifier takes {width} features, not {len(names)}; {advice}")

    def check_labels(self, game: Game, samples: list[Sample]) -> None:
        classes = list(self.model.classes_)
        possible = set().union(*(sample.labels for sample in samples))
        rates_moves = all(sample.rates_moves for sample in samples)
        labels = {as_label(label) for label in classes}
        if labels <= possible and (1 in labels or not rates_moves):
            return
        shown = ", ".join(map(str, classes[:10])) + (", …" if len(classes) > 10 else "")
        wanted = (
            "0 and 1, for a good move" if rates_moves else f"{min(possible)} to {max(possible)}"
        )
        raise InputError(
            f"the classifier's labels are {shown}, but those of {game} are {wanted};"
            " fit it to the column `label` of data from these rules alone"
        )

    def fitted(self, attribute: str) -> Any:
        """What the model knows of its input. A pipeline asks only its first step, which may be
        `passthrough`."""
        return getattr(next(steps_of(self.model), None), attribute, None)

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
        if (columns := self.fitted("feature_names_in_")) is not None:
            require("pandas")
            import pandas as pd

            table = pd.DataFrame(rows, columns=names)[list(columns)]
        if not hasattr(self.model, "predict_proba"):
            return [{int(label): 1.0} for label in self.model.predict(table)]
        labels = [int(label) for label in self.model.classes_]
        return [dict(zip(labels, row)) for row in self.model.predict_proba(table).tolist()]
