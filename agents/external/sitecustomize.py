"""Has imports look in the script's own folder after Python's, and then in what the class shares."""

import importlib
import os
import sys
from importlib.machinery import FileFinder


def import_the_users_own() -> None:
    """Runs the `sitecustomize` that this module hides, if there is one."""
    this = sys.modules.pop(__name__)
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    try:
        importlib.import_module(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


def search_the_scripts_folder_last() -> None:
    if sys.argv and os.path.isfile(sys.argv[0]):
        folder = os.path.dirname(os.path.realpath(sys.argv[0]))
        # Python has yet to put the folder in front. There it will get a finder that finds no module.
        sys.path_importer_cache[folder] = FileFinder(folder)
        sys.path.append(os.path.join(folder, ""))


try:
    import_the_users_own()
finally:
    if os.environ.get("TOURNOI_ENTRY_IS_FILE"):
        search_the_scripts_folder_last()
    sys.path.extend(filter(None, os.environ.get("TOURNOI_SHARED_FOLDERS", "").split(os.pathsep)))
