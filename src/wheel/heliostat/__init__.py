"""Starts helio under the names by which kubectl finds a plugin. A wheel can hold no links."""

import os
import signal
import sys
from pathlib import Path


def run_as_plugin() -> None:
    # Python ignores these, and helio would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(sys.argv[0]).resolve().with_name("helio"), sys.argv)
