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
from .experiments import generate, grade, load, run, solve, train, tune
from .games import game
from .results import Report, Results
from .rules import Rules

__all__ = [
    "Agent",
    "AgentError",
    "Briefing",
    "Chance",
    "Classifier",
    "ConflictError",
    "DataError",
    "FileError",
    "Game",
    "GameError",
    "InputError",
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
    "run",
    "solve",
    "train",
    "tune",
]
