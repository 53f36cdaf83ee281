"""The packages that only some functions need."""

import importlib

# The packages that are installed under another name than they are imported by.
DISTRIBUTIONS = {"pyspiel": "open-spiel"}


def require(*packages: str) -> None:
    """Checks that the packages are installed. The first has an extra of its name, which brings the
    others."""
    for package in packages:
        try:
            importlib.import_module(package)
        except ImportError as error:
            name, extra = (DISTRIBUTIONS.get(own, own) for own in [package, packages[0]])
            advice = f"`pip install {name}`, or the extra `tournoi[{extra}]`"
            message = f"this needs {name}; install it with {advice}"
            raise ModuleNotFoundError(message, name=package) from error
