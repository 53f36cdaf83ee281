"""Finds the rules for a `[game]` table, or for an object that is given as a game."""

from __future__ import annotations

import inspect
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from . import _rules_checksum
from ._arguments import check
from ._descriptions import Adapter, Description, WrongKey, referred_to
from ._native import Game
from ._open_spiel_agents import is_of
from ._user_files import choose_class, load_game, subclasses_in, users_traceback
from ._values import storable
from .errors import InputError
from .rules import Rules

TYPES = ["python", "open-spiel", "pettingzoo"]

# The classes that the user has given or named a file of. A stored run may use these and no others.
known_classes: dict[tuple[str, str], type[Rules]] = {}


def describe(keys: dict[str, Any], folder: str | os.PathLike[str] = "") -> Description:
    """The game of a table, whose paths are relative to `folder`."""
    keys = {key: value for key, value in keys.items() if value is not None}
    params = keys.get("params", {})
    if given := referred_to(keys):
        changes = {key: keys[key] for key in keys.keys() - {"type", "class", "name", "params"}}
        return describe_object(given.rules, {**params, **changes}) if params or changes else given
    if keys["type"] == "open-spiel":
        from ._open_spiel import OpenSpiel, load

        return of_adapter(OpenSpiel(load(keys["name"])))
    if keys["type"] == "pettingzoo":
        from ._pettingzoo import PettingZoo, find

        ranges = {key: keys.get(key) for key in ["payoff_range", "payoff_sum"]}
        return of_adapter(PettingZoo(find(keys["name"]), **params, **ranges))
    if "file" not in keys:
        raise WrongKey("file", "name the Python file that has the game")
    rules = construct(find_class(keys, folder), params)
    return of_rules(rules, keys["file"] if storable(params) == params else file_of(rules))


def find_class(keys: dict[str, Any], folder: str | os.PathLike[str]) -> type[Rules]:
    file = Path(folder, keys["file"])
    if not file.is_file():
        raise WrongKey("file", f"there is no file {file}")
    try:
        return choose_class(load_and_remember(file), Rules, keys["file"], keys.get("class"))
    except InputError as error:
        raise WrongKey("file", str(error)) from None


def load_and_remember(file: Path) -> ModuleType:
    module = load_game(file)
    for kind in subclasses_in(module, Rules).values():
        remember(kind)
    return module


def make_known(source: Any) -> None:
    """Lets stored runs use a game. A class need not make one without the keys of such a run."""
    if isinstance(source, (str, os.PathLike)):
        load_and_remember(Path(check("game", source, "file")))
    elif isinstance(source, type) and issubclass(source, Rules):
        remember(source)
    elif not isinstance(source, Game):
        Game._of(describe_object(source, {}))


def describe_object(source: Any, keys: dict[str, Any]) -> Description:
    """`keys` go to the constructor, in place of those that an instance was made with."""
    if isinstance(source, type) and issubclass(source, Rules):
        source = construct(source, keys)
    elif isinstance(source, Rules) and keys:
        source = construct(type(source), {**params_of(source), **keys})
    elif is_of(source, "pyspiel", "Game"):
        from ._open_spiel import OpenSpiel

        if keys:
            raise InputError("an OpenSpiel game has its parameters from `pyspiel.load_game`")
        source = OpenSpiel(source)
    elif callable(source) and not isinstance(source, Rules):
        from ._pettingzoo import PettingZoo

        source = PettingZoo(source, **keys)
    if isinstance(source, Adapter):
        return of_adapter(source)
    if isinstance(source, Rules):
        return of_rules(source, file_of(source))
    hint = "; give the function that makes it" if hasattr(source, "possible_agents") else ""
    raise InputError(f"{source!r} is not a game{hint}")


def candidates(keys: dict[str, Any]) -> list[Description]:
    """The games that a stored table may stand for. Nobody vouches for it, so no file is run."""
    if keys["type"] != "python":
        return [describe({**keys, "name": keys["name"].partition("@")[0]})]
    classes = [kind for kind in known_classes.values() if kind.__name__ == keys["class"]]
    if not classes:
        raise WrongKey(
            "file",
            "a run folder's code is never run unasked; if you trust the game's file, name it with "
            "`--game FILE`, or in Python give the game as `tournoi.load(folder, game=...)`",
        )
    return [of_rules(construct(kind, keys["params"]), keys["file"]) for kind in classes]


def of_adapter(rules: Adapter) -> Description:
    name = f"{rules.table['type']}:name={rules.table['name']}"
    code = json.dumps([rules.table, rules.code], sort_keys=True)
    return Description(rules, rules.table, name, code)


def of_rules(rules: Rules, file: str | None) -> Description:
    kind, params = type(rules), params_of(rules)
    remember(kind)
    table = {"type": "python", "file": file, "class": kind.__name__, "params": storable(params)}
    keys = ", ".join(f"{key}={value!r}" for key, value in storable(params).items())
    code = _rules_checksum.of_rules(rules, params)
    return Description(rules, table, f"{kind.__name__}({keys})", code)


def remember(kind: type[Rules]) -> None:
    known_classes[kind.__module__, kind.__qualname__] = kind


def file_of(rules: Rules) -> str | None:
    """The file from which a bot can build the same rules. A script would start its run again."""
    kind, params = type(rules), params_of(rules)
    module = sys.modules.get(kind.__module__)
    file: str | None = getattr(module, "__file__", None)
    if (
        not file
        or kind.__module__ == "__main__"
        or getattr(module, kind.__name__, None) is not kind
    ):
        return None
    try:
        rebuilt = construct(kind, storable(params))
    except InputError:
        return None
    checksums = {_rules_checksum.of_rules(own, params_of(own)) for own in [rules, rebuilt]}
    return file if len(checksums) == 1 else None


def parameters_of(kind: type[Rules]) -> list[inspect.Parameter]:
    return list(inspect.signature(kind.__init__).parameters.values())[1:]


def params_of(rules: Rules) -> dict[str, Any]:
    """The constructor's arguments by name, with the defaults filled in."""
    positional, named = getattr(rules, "_arguments", ((), {}))
    parameters = parameters_of(type(rules))
    defaults = {own.name: own.default for own in parameters if own.default is not own.empty}
    names = [own.name for own in parameters if own.kind is not own.VAR_POSITIONAL]
    return {**defaults, **dict(zip(names, positional)), **named}


def construct(kind: type[Rules], params: dict[str, Any]) -> Rules:
    parameters = parameters_of(kind)
    try:
        inspect.Signature(parameters).bind(**params)
    except TypeError as error:
        known = ", ".join(f"`{own.name}`" for own in parameters) or "none"
        raise WrongKey("params", f"{kind.__name__}: {error}; its keys are {known}") from None
    # A config has no tuples, so the default says where one is wanted.
    tuples = {own.name for own in parameters if isinstance(own.default, tuple)}
    arguments = {key: as_tuple(value) if key in tuples else value for key, value in params.items()}
    try:
        return kind(**arguments)
    except Exception as error:  # noqa: BLE001
        why = f"{kind.__name__} could not be made\n{users_traceback(error)}"
        raise WrongKey("params", why) from None


def as_tuple(value: Any) -> Any:
    return tuple(map(as_tuple, value)) if isinstance(value, list) else value
