"""The `blocktune` command that pip installs. It replaces itself with the engine."""

import os
import signal
import sys

from ._launcher import launcher


def main() -> None:
    # Python ignores these two, and the engine and its trials would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.environ.setdefault("BLOCKTUNE_PYTHON", sys.executable)
    os.execv(launcher(), [launcher(), *sys.argv[1:]])


if __name__ == "__main__":
    main()
