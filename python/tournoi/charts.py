"""A report's charts, as SVG."""

from __future__ import annotations

import os
from pathlib import Path

from ._arguments import checked
from .errors import FileError


class Chart(str):
    """The text of an SVG file. A notebook shows it as a picture."""

    __slots__ = ()

    @checked
    def save(self, file: str | os.PathLike[str]) -> Path:
        """Writes the file, whole or not at all."""
        path = Path(file)
        draft = path.parent / f".{path.name}.{os.getpid()}"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_text(self, encoding="utf-8")
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror}") from None
        return path

    def _repr_svg_(self) -> str:
        return str(self)


class Charts(dict[str, Chart]):
    """The charts by their names, such as `standings`. A notebook shows them all."""

    @checked
    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Writes each chart to `NAME.svg` in the folder."""
        return [chart.save(Path(folder, f"{name}.svg")) for name, chart in self.items()]

    def __repr__(self) -> str:
        return f"Charts({', '.join(self)})"

    def _repr_html_(self) -> str:
        return "".join(self.values())
