"""The packages that only some functions need."""

import importlib


def require(*packages: str) -> None:
    """Checks that the packages are installed. The first has an extra of its name, which brings the
    others."""
    for package in packages:
        try:
            importlib.import_module(package)
        except ImportError as error:
            advice = f"`pip install {package}`, or the extra `tournoi[{packages[0]}]`"
            message = f"this needs {package}; install it with {advice}"
            raise ModuleNotFoundError(message, name=package) from error
