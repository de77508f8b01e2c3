"""`python -m analyzer`, and the command `analyzer` that the wheel puts on the PATH."""

import os
import signal
import sys
from typing import NoReturn

from ._program import program


def main() -> NoReturn:
    # Python ignores these signals, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(program(), ["analyzer", *sys.argv[1:]])


if __name__ == "__main__":
    main()
