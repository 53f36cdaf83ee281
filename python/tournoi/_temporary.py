"""A run folder that lasts as long as the results that use it."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any


class TemporaryFolder:
    """Copies share the folder. A pickle carries its files, since it may outlive this process."""

    def __init__(self, files: dict[str, bytes] | None = None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="tournoi-")).resolve()
        self.remove = weakref.finalize(self, remove_if_own, self.path, os.getpid())
        for name, contents in (files or {}).items():
            (self.path / name).write_bytes(contents)

    def __deepcopy__(self, memo: object) -> TemporaryFolder:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        files = {file.name: file.read_bytes() for file in self.path.iterdir() if file.is_file()}
        return TemporaryFolder, (files,)


def remove_if_own(folder: Path, owner: int) -> None:
    """A forked process must leave the folder to its parent."""
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
