"""Stands for a bot's file, so that a process which the bot spawns can import its functions."""

import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader

file = os.environ["TOURNOI_AGENT_FILE"]
loader = SourceFileLoader(__name__, file)
spec = spec_from_loader(__name__, loader)
assert spec is not None
module = sys.modules[__name__] = module_from_spec(spec)
# The loader's own way would cache bytecode, which misses a quick edit that keeps the file's length.
exec(loader.source_to_code(loader.get_data(file), file), vars(module))  # noqa: S102
