"""The seeds of an environment's games."""

from __future__ import annotations

import secrets
from random import Random

from ._arguments import check


class Seeds:
    """Without a seed, each comes from the system, so that forked processes play different games."""

    def __init__(self, seed: int | None = None) -> None:
        self.generator = None if seed is None else Random(check("seed", seed))

    def draw(self) -> int:
        return secrets.randbits(64) if self.generator is None else self.generator.getrandbits(64)
