"""./dev ui: the console on a test cluster, until Ctrl-C."""

import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from harness.doorway import open_doorway
from harness.showcase import Showcase
from harness.testbed import running_testbed


def main(port=0):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener = socket.create_server(("127.0.0.1", int(port)))
    with tempfile.TemporaryDirectory() as name, running_testbed(Path(name) / "cluster") as cluster:
        showcase = Showcase(cluster, Path(name))
        showcase.install()
        showcase.populate()
        with showcase.user as user:
            console = user.start("ui", "--no-browser", f"--port={listener.getsockname()[1]}")
            console.wait_for("#key=")
            open_doorway(listener, psutil.Process(console.process.pid).children()[0].pid)
            print("\nThe console is at this address until Ctrl-C. Ray takes two minutes to start.")
            print(console.stdout, flush=True)
            showcase.start_ray()
            console.process.wait()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main(*sys.argv[1:])
