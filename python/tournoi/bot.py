"""Plays a file's agent as a bot, for `type = "python"`: `python -m tournoi.bot FILE [CLASS]`."""

from __future__ import annotations

import importlib
import json
import os
import sys
from functools import cache, partial
from pathlib import Path
from typing import Any, TextIO

from ._driver import AgentDriver, Forfeit
from ._native import Game, View
from ._values import inline
from .agents import Agent

# The module does not get the file's own name, which may be that of another module.
MODULE = "tournoi_agent"


def take_pipes() -> tuple[TextIO, TextIO]:
    """Keeps the protocol's pipes from `print` and `input`, and from whatever the agent starts."""
    questions = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return questions, answers


def find_class(file: str, name: str | None) -> type[Agent]:
    # Helpers beside the file can be imported, but cannot replace the standard library.
    sys.path.append(str(Path(file).resolve().parent))
    # A spawned process inherits both the path and the variable.
    sys.path.insert(0, str(Path(__file__).parent / "_agent_path"))
    os.environ["TOURNOI_AGENT_FILE"] = os.path.abspath(file)
    module = importlib.import_module(MODULE)

    agents = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Agent) and value is not Agent
    }
    if name is not None:
        if name not in agents:
            sys.exit(f"{file} has no tournoi.Agent named {name}")
        return agents[name]
    own = {agent for agent in agents.values() if agent.__module__ == MODULE}
    leaves = [agent for agent in own if not own.intersection(agent.__subclasses__())]
    if len(leaves) == 1:
        return leaves[0]
    if not leaves:
        sys.exit(f"{file} defines no subclass of tournoi.Agent")
    names = ", ".join(sorted(agent.__name__ for agent in leaves))
    sys.exit(f"{file} defines several agents ({names}); keep one, or set the key `class`")


@cache
def rules_of(table: str) -> Game:
    keys = json.loads(table)
    return Game(inline(keys.pop("type"), keys))


def read_view(start: dict[str, Any], line: str) -> View:
    """Reads the view from the line itself, since the agent may have changed its dictionary."""
    rules = rules_of(json.dumps(start["game"]))
    return rules._read_view(start["seat"], json.loads(line)["view"])


class Bot:
    def __init__(self, agent: type[Agent]) -> None:
        self.start: dict[str, Any] = {}
        self.seat = AgentDriver(lambda: agent(**self.start["params"]))
        self.has_begun = False

    def hear(self, line: str) -> dict[str, str] | None:
        """Handles one line of the protocol, and returns the answer if the line asks for one."""
        message = json.loads(line)
        if message["type"] == "start":
            self.start = message
            self.has_begun = False
        elif message["type"] == "move":
            return self.answer(message, line)
        elif message["type"] == "end":
            self.seat.finish(message["view"], message["payoffs"])
            if self.start["series"]["game"] == self.start["series"]["games"]:
                self.seat.end_series()
        return None

    def answer(self, message: dict[str, Any], line: str) -> dict[str, str]:
        start = self.start
        legal = message["legal"]
        try:
            if not self.has_begun:
                self.has_begun = True
                game, games = start["series"]["game"], start["series"]["games"]
                self.seat.begin(start["seat"], game, games, start["ids"], start["seed"])
            source = partial(read_view, start, line)
            view, time_left = message["view"], message["time_left_ms"]
            return {"move": legal[self.seat.choose(start["seat"], legal, source, view, time_left)]}
        except Forfeit as forfeit:
            cause, _, details = str(forfeit).partition("\n")
            print(details, file=sys.stderr, flush=True)
            return {"forfeit": cause}


def main() -> None:
    questions, answers = take_pipes()
    file, *name = sys.argv[1:]
    sys.argv = [file]
    bot = Bot(find_class(file, name[0] if name else None))
    for line in questions:
        answer = bot.hear(line)
        if answer is not None:
            answers.write(json.dumps(answer) + "\n")
            answers.flush()
    bot.seat.end_series()


if __name__ == "__main__":
    main()
