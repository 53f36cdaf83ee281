"""Game-playing agents meet, and you learn quickly and rightly how good each one is.

Seats count from 1, moves are strings, and a view is the dictionary that a bot receives.

    class Mine(tournoi.Agent):
        def choose(self, turn):
            return turn.rng.choice(turn.legal)

    print(tournoi.run("round-robin", agents={"mine": Mine}))
    print(tournoi.grade("three-pebbles", Mine))
"""

from ._native import VERSION as __version__
from ._native import Chance, Game, State
from .agents import Agent, Briefing, Turn
from .charts import Chart, Charts
from .classifiers import Classifier
from .environments import batch, env, gym_env
from .errors import (
    AgentError,
    ConflictError,
    DataError,
    FileError,
    GameError,
    InputError,
    TournoiError,
    UnsupportedError,
)
from .experiments import generate, grade, load, rate, run, solve, train, tune
from .games import game
from .reports import Mistakes, Ratings, Report
from .results import Results
from .rules import Rules

__all__ = [
    "Agent",
    "AgentError",
    "Briefing",
    "Chance",
    "Chart",
    "Charts",
    "Classifier",
    "ConflictError",
    "DataError",
    "FileError",
    "Game",
    "GameError",
    "InputError",
    "Mistakes",
    "Ratings",
    "Report",
    "Results",
    "Rules",
    "State",
    "TournoiError",
    "Turn",
    "UnsupportedError",
    "__version__",
    "batch",
    "env",
    "game",
    "generate",
    "grade",
    "gym_env",
    "load",
    "rate",
    "run",
    "solve",
    "train",
    "tune",
]
