"""Has imports look in the script's own folder last, where Python would look there first."""

import os
import sys
from importlib.machinery import FileFinder

if sys.argv and os.path.isfile(sys.argv[0]):
    folder = os.path.dirname(os.path.realpath(sys.argv[0]))
    # Python has yet to put the folder in front. There it will get a finder that finds no module.
    sys.path_importer_cache[folder] = FileFinder(folder)
    sys.path.append(os.path.join(folder, ""))
