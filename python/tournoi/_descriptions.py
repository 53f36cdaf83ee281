"""What the native code reads of a game from Python."""

from __future__ import annotations

import hashlib
import inspect
import itertools
import json
import weakref
from collections.abc import Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any

from .errors import InputError
from .rules import Rules

REQUIRED = ["start", "mover", "legal", "play", "payoffs"]
OPTIONAL = ["view", "sample", "secret", "draw", "observe", "truncated"]

# A config holds only text, so it names an object of this process by a number.
numbers = itertools.count(1)
numbered: weakref.WeakValueDictionary[int, Description] = weakref.WeakValueDictionary()


class WrongKey(InputError):
    """An error about one key of a `[game]` table."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key

    def __reduce__(self) -> tuple[Any, ...]:
        return WrongKey, (self.key, str(self))


class Adapter(Rules):
    """The rules around another library's game."""

    table: dict[str, Any]
    help: str
    code = ""
    hides = True
    tells_secret_moves = True

    def can_sample(self) -> bool:
        return False

    def __reduce__(self) -> tuple[Any, ...]:
        positional, named = self._arguments
        return partial(type(self), *positional, **named), ()


class Description:
    """`table` is the game's `[game]` table, and `code` a checksum of the code behind it."""

    def __init__(self, rules: Rules, table: dict[str, Any], name: str, code: str) -> None:
        check_declarations(rules)
        self.rules, self.table, self.name, self.code = rules, table, name, code
        self.players = int(rules.players)
        self.payoff_range = None if rules.payoff_range is None else tuple(rules.payoff_range)
        self.payoff_sum = rules.payoff_sum
        self.has_chance = bool(rules.has_chance)
        self.start, self.play, self.payoffs = rules.start, rules.play, rules.payoffs
        self.mover, self.legal = rules.mover, rules.legal
        self.view, self.sample = own(rules, "view"), own(rules, "sample")
        self.secret, self.draw = own(rules, "secret"), own(rules, "draw")
        self.observe, self.truncated = own(rules, "observe"), own(rules, "truncated")
        self.actions = list(rules.actions) if self.observe else []
        self.is_adapter = isinstance(rules, Adapter)
        self.hides = self.view is not None
        self.help = help_of(type(rules))
        self.can_sample = lambda: own(rules, "sample") is not None
        if isinstance(rules, Adapter):
            self.hides, self.help, self.can_sample = rules.hides, rules.help, rules.can_sample
            self.secret = self.secret if rules.tells_secret_moves else None
        self.number = next(numbers)
        numbered[self.number] = self

    def version(self, events: list[Any]) -> str:
        """A checksum of the code, and of what happened in some games."""
        text = json.dumps([self.code, events], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def reference(self) -> dict[str, str]:
        """A `[game]` table that stands for this very object, for as long as it lives."""
        key = "name" if self.is_adapter else "class"
        return {"type": self.table["type"], key: f"{self.table[key]}@{self.number}"}


def referred_to(keys: dict[str, Any]) -> Description | None:
    """The reverse of `Description.reference`."""
    _, at, number = (keys.get("name") or keys.get("class") or "").rpartition("@")
    description = numbered.get(int(number)) if at and number.isdecimal() else None
    if description and description.reference().items() <= keys.items():
        return description
    return None


def own(rules: Rules, name: str) -> Any:
    """A method, unless it is the one of `Rules` itself."""
    method = getattr(rules, name)
    is_own = callable(method) and getattr(method, "__func__", None) is not getattr(Rules, name)
    return method if is_own else None


def help_of(kind: type[Rules]) -> str:
    parents = itertools.takewhile(lambda parent: parent is not Rules, kind.__mro__)
    return inspect.cleandoc(next((parent.__doc__ for parent in parents if parent.__doc__), ""))


def check_declarations(rules: Rules) -> None:
    def refuse(why: str) -> InputError:
        return InputError(f"{type(rules).__name__}: {why}")

    if missing := [f"`{name}`" for name in REQUIRED if not own(rules, name)]:
        raise refuse(f"a game needs the methods {', '.join(missing)}")
    if not isinstance(rules.players, Integral) or not 0 <= rules.players < 2**32:
        raise refuse(f"`players` is the number of seats, not {rules.players!r}")
    ends: Any = rules.payoff_range
    is_pair = isinstance(ends, Sequence) and len(ends) == 2
    if ends is not None and not (is_pair and all(isinstance(end, Real) for end in ends)):
        raise refuse(f"`payoff_range` is a pair of numbers such as (-1, 1), not {ends!r}")
    if rules.payoff_sum is not None and not isinstance(rules.payoff_sum, Real):
        raise refuse(f"`payoff_sum` is a number, not {rules.payoff_sum!r}")
    if ends is None and rules.payoff_sum not in (None, 1):
        raise refuse("`payoff_sum` needs a `payoff_range`")
    if not isinstance(rules.has_chance, Integral):
        raise refuse(f"`has_chance` is True or False, not {rules.has_chance!r}")
    for name in ["secret", "sample"]:
        if own(rules, name) and not own(rules, "view"):
            raise refuse(f"`{name}` needs a `view`, or else every seat sees the whole state")
    for name in filter(partial(own, rules), [*REQUIRED, *OPTIONAL]):
        arguments = list(inspect.signature(getattr(Rules, name)).parameters)
        try:
            inspect.signature(own(rules, name)).bind(*arguments[1:])
        except TypeError:
            raise refuse(f"Tournoi calls `{name}`, as `{name}({', '.join(arguments)})`") from None
    if own(rules, "observe"):
        actions = [] if callable(rules.actions) else list(rules.actions)
        if not actions or len(set(actions)) < len(actions):
            raise refuse("`observe` needs `actions`, a list that has every move once")
