"""Games as classes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._native import Chance

if TYPE_CHECKING:
    from typing_extensions import Self


class Rules:
    """A game of your own. Define `start`, `mover`, `legal`, `play` and `payoffs`.

    A state is any value, and no method may change one. The constructor's arguments are the game's
    keys, and the class's docstring is the help that people are shown.
    """

    players: int = 2
    """The number of seats. They count from 1."""
    has_chance: bool = True
    """False promises that nothing is drawn from `chance`, which lets a search prove wins."""
    payoff_range: tuple[float, float] | None = None
    """The least and the greatest payoff. Without it, payoffs are shares that add up to 1."""
    payoff_sum: float | None = None
    """What payoffs within a `payoff_range` always add up to, if they do."""
    actions: Sequence[str] = ()
    """Every move that can be legal. With `observe`, it gives the game the environments."""

    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, /, *positional: Any, **named: Any) -> Self:
        rules = super().__new__(cls)
        # This also works for a frozen dataclass.
        object.__setattr__(rules, "_arguments", (positional, named))
        return rules

    def __init__(self) -> None:
        """A game without keys."""

    def start(self, chance: Chance) -> Any:
        """The state before the first move. Take all randomness from `chance`."""
        raise NotImplementedError

    def mover(self, state: Any) -> int | None:
        """The seat that is to move, or `None` once the game is over."""
        raise NotImplementedError

    def legal(self, state: Any) -> Sequence[str]:
        """The mover's moves, of which there must be one at least."""
        raise NotImplementedError

    def play(self, state: Any, move: str, chance: Chance) -> Any:
        """A new state, with the move made."""
        raise NotImplementedError

    def payoffs(self, state: Any) -> Sequence[float]:
        """What each seat is paid, once the game is over."""
        raise NotImplementedError

    def view(self, state: Any, seat: int) -> Any:
        """What a seat knows, as plain data. Without this method, nothing is hidden."""
        return state

    def sample(self, view: Any, rng: Chance) -> Any:
        """A state that fits the mover's view. With `view` and without this, nobody can search."""
        return view

    def secret(self, state: Any) -> bool:
        """Whether the other seats must not learn the next move. With `view` and without this,
        people are shown no move of another seat."""
        return False

    def draw(self, view: Any) -> str:
        """A view as text for people."""
        return str(view)

    def observe(self, view: Any, seat: int) -> Any:
        """A view as an array of 0 and 1, always of one shape."""
        raise NotImplementedError

    def truncated(self, state: Any) -> bool:
        """Whether a finished game was cut short by a limit that no observation shows."""
        return False
