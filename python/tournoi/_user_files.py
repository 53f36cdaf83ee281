"""Loads the classes of users' files."""

from __future__ import annotations

import contextlib
import hashlib
import importlib.util
import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from .errors import InputError

T = TypeVar("T")

GAME_MODULE = "tournoi_game_"
LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in [
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    ]
)

# What the last game's file added to the process. The next may have helpers of the same names.
added_folders: list[str] = []
added_modules: list[str] = []
being_loaded: set[Path] = set()


def is_users(module_name: str | None) -> bool:
    """Whether a module is neither Python's own nor an installed one."""
    if module_name == "__main__":
        return True
    file = getattr(sys.modules.get(module_name or ""), "__file__", None)
    return file is not None and not is_installed(file)


def is_installed(path: str) -> bool:
    return os.path.join(path, "").startswith((*LIBRARIES, os.path.dirname(__file__)))


def load_game(file: Path) -> ModuleType:
    """Runs the file and its helpers afresh, since they may have been edited."""
    file = Path(os.path.abspath(file))
    if file in being_loaded:
        raise InputError('it loads itself; put what it runs under `if __name__ == "__main__":`')
    forget_helpers(file)
    # Helpers beside the file come before a bot's, but cannot replace the standard library.
    path = sys.path[:]
    sys.path[:] = [*filter(is_installed, path), str(file.parent), *path]
    if str(file.parent) not in path:
        path.append(str(file.parent))
        added_folders.append(str(file.parent))
    module = ModuleType(GAME_MODULE + hashlib.sha256(os.fsencode(file)).hexdigest()[:8])
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    known = set(sys.modules)
    being_loaded.add(file)
    try:
        with without_bytecode():
            exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    except (Exception, SystemExit) as error:  # noqa: BLE001
        raise InputError(f"{file.name} could not be loaded\n{users_traceback(error)}") from None
    finally:
        being_loaded.remove(file)
        sys.path[:] = path
        added_modules.extend(name for name in set(sys.modules) - known if is_beside(name, file))
    return module


def import_helper(name: str) -> ModuleType | None:
    """Imports a module that a game would import later, if it is the user's."""
    spec = None if name in sys.modules else importlib.util.find_spec(name)
    if spec and spec.has_location and not is_installed(spec.origin or ""):
        added_modules.append(name)
        with without_bytecode():
            importlib.import_module(name)
    return sys.modules[name] if is_users(name) else None


@contextlib.contextmanager
def without_bytecode() -> Iterator[None]:
    """Cached bytecode would miss a quick edit that keeps a helper's length."""
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = setting


def is_beside(module_name: str, file: Path) -> bool:
    own_file = getattr(sys.modules[module_name], "__file__", None) or ""
    return is_users(module_name) and file.parent in Path(own_file).parents


def forget_helpers(file: Path) -> None:
    """Forgets the last game's helpers, and users' modules that have the names of this game's."""
    names = {helper.stem for helper in file.parent.glob("*.py")} & set(sys.modules) - {"__main__"}
    added_modules.extend(name for name in names if is_users(name) and not is_beside(name, file))
    while added_modules:
        sys.modules.pop(added_modules.pop(), None)
    sys.path[:] = [folder for folder in sys.path if folder not in added_folders]
    added_folders.clear()
    sys.path_importer_cache.clear()


def users_traceback(error: BaseException) -> str:
    """The traceback without the frame that has caught the error."""
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


def subclasses_in(module: ModuleType, base: type[T]) -> dict[str, type[T]]:
    classes = {name: value for name, value in vars(module).items() if isinstance(value, type)}
    return {name: kind for name, kind in classes.items() if base in kind.__mro__[1:]}


def choose_class(module: ModuleType, base: type[T], file: str, name: str | None) -> type[T]:
    """The subclass of this name, or else the only one that is no other's parent."""
    classes = subclasses_in(module, base)
    if name is not None:
        if name not in classes:
            raise InputError(f"{file} has no tournoi.{base.__name__} named {name}")
        return classes[name]
    own = {kind for kind in classes.values() if kind.__module__ == module.__name__}
    leaves = [kind for kind in own if not own.intersection(kind.__subclasses__())]
    if len(leaves) == 1:
        return leaves[0]
    if not leaves:
        raise InputError(f"{file} defines no subclass of tournoi.{base.__name__}")
    names = ", ".join(sorted(kind.__name__ for kind in leaves))
    what = "agents" if base.__name__ == "Agent" else "games"
    raise InputError(f"{file} defines several {what} ({names}); keep one, or set the key `class`")
