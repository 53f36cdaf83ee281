"""The `tournoi` command."""

import signal
import sys

from . import _native
from ._configs import set_default_interpreter


def main() -> None:
    set_default_interpreter()
    # What a game prints must not mix with the results.
    sys.stdout = sys.stderr
    # The command line handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(0 if _native.main(["tournoi", *sys.argv[1:]]) else 1)


if __name__ == "__main__":
    main()
