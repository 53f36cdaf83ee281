"""Plays a file's agent as a bot, for `type = "python"`: `python -m tournoi.bot FILE [CLASS]`."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import re
import sys
from functools import cache, partial
from pathlib import Path
from typing import Any, TextIO

from ._driver import AgentDriver, Forfeit
from ._game_sources import TYPES, describe
from ._native import Game, View, last_imagined_moves
from ._user_files import choose_class, is_users
from ._values import inline
from .agents import Agent
from .errors import GameError, InputError

# The module does not get the file's own name, which may be that of another module.
MODULE = "tournoi_agent"
# A game's file is relative to this folder.
CONFIG_FOLDER = os.environ.get("TOURNOI_CONFIG_FOLDER") or os.getcwd()
SHARED_FOLDERS = os.environ.get("TOURNOI_SHARED_FOLDERS", "").split(os.pathsep)
# These parts of a turn need the game's rules.
USES_RULES = re.compile(rb"\.(sample|ask|game|features|observation|actions)\b")


class LackingRules(GameError):
    """The game has no file to load it from, or states that cannot be pickled."""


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
    sys.path.sort(key=lambda folder: folder in SHARED_FOLDERS)
    # A spawned process inherits both the path and the variable.
    sys.path.insert(0, str(Path(__file__).parent / "_agent_path"))
    os.environ["TOURNOI_AGENT_FILE"] = os.path.abspath(file)
    module = importlib.import_module(MODULE)
    try:
        return choose_class(module, Agent, file, name)
    except InputError as error:
        sys.exit(str(error))


@cache
def rules_of(table: str) -> Game:
    keys = json.loads(table)
    if keys["type"] not in TYPES:
        return Game(inline(keys.pop("type"), keys))
    if keys["type"] == "python" and "file" not in keys:
        raise LackingRules
    return Game._of(describe(keys, CONFIG_FOLDER))


def may_use_rules() -> bool:
    files = [
        getattr(sys.modules[name], "__file__", "") for name in list(sys.modules) if is_users(name)
    ]
    return any(
        file.endswith(".py") and USES_RULES.search(Path(file).read_bytes()) for file in files
    )


def read_start_and_load_rules(questions: TextIO) -> str:
    """Leaves the first question unread meanwhile, so that the time counts as start-up."""
    line = b""
    while not line.endswith(b"\n") and (byte := os.read(questions.fileno(), 1)):
        line += byte
    # Any failure comes again, and is reported, when the agent asks for the rules.
    with contextlib.suppress(Exception):
        rules_of(json.dumps(json.loads(line)["game"]))
    return line.decode()


def read_view(start: dict[str, Any], line: str) -> View:
    """Reads the view from the line itself, since the agent may have changed its dictionary."""
    rules, message = rules_of(json.dumps(start["game"])), json.loads(line)
    if rules._description() is None:
        return rules._read_view(start["seat"], message["view"])
    if "packed_view" not in message:
        raise LackingRules
    return rules._read_view(start["seat"], message["packed_view"])


class Bot:
    def __init__(self, agent: type[Agent]) -> None:
        self.start: dict[str, Any] = {}
        self.driver = AgentDriver(lambda: agent(**self.start["params"]))
        self.has_begun = False

    def hear(self, line: str) -> dict[str, Any] | None:
        """Handles one line of the protocol, and returns the answer if the line asks for one."""
        message = json.loads(line)
        if message["type"] == "start":
            self.start = message
            self.has_begun = False
        elif message["type"] == "move":
            return self.answer(message, line)
        elif message["type"] == "end":
            self.driver.finish(message["view"], message["payoffs"])
            if self.start["series"]["game"] == self.start["series"]["games"]:
                self.driver.end_series()
        return None

    def answer(self, message: dict[str, Any], line: str) -> dict[str, Any]:
        start = self.start
        legal = message["legal"]
        try:
            if not self.has_begun:
                self.has_begun = True
                game, games = start["series"]["game"], start["series"]["games"]
                self.driver.begin(start["seat"], game, games, start["ids"], start["seed"])
            source = partial(read_view, start, line)
            view, time_left = message["view"], message["time_left_ms"]
            return {
                "move": legal[self.driver.choose(start["seat"], legal, source, view, time_left)]
            }
        except Forfeit as forfeit:
            cause, _, details = str(forfeit).partition("\n")
            print(details, file=sys.stderr, flush=True)
            return {"forfeit": cause}
        except LackingRules:
            return {"forfeit": "asked for the rules", "lacks_rules": True}
        except GameError as error:
            print(error, file=sys.stderr, flush=True)
            return {"forfeit": "raised GameError", "rules_failed_after": last_imagined_moves()}


def main() -> None:
    questions, answers = take_pipes()
    file, *name = sys.argv[1:]
    sys.argv = [file]
    bot = Bot(find_class(file, name[0] if name else None))
    if may_use_rules() and (start := read_start_and_load_rules(questions)):
        bot.hear(start)
    for line in questions:
        answer = bot.hear(line)
        if answer is not None:
            answers.write(json.dumps(answer) + "\n")
            answers.flush()
    bot.driver.end_series()


if __name__ == "__main__":
    main()
