import signal
import subprocess
import sys

import psutil

from harness.programs import ROOT
from harness.waiting import until


class Background:
    """A process whose two output streams go to files, which a failed test shows."""

    def __init__(self, command, folder, name, **options):
        self.out, self.err = folder / f"{name}.out", folder / f"{name}.err"
        with self.out.open("w") as out, self.err.open("w") as err:
            self.process = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.DEVNULL, stdout=out, stderr=err, **options
            )

    @property
    def stdout(self):
        return self.out.read_text(errors="replace")

    @property
    def stderr(self):
        return self.err.read_text(errors="replace")

    def wait_for(self, text):
        def printed():
            ended = self.process.poll() is not None
            found = text in self.stdout + self.stderr
            assert found or not ended, f"ended without printing {text!r}"
            return found

        until(printed, repr(text))

    def wait(self):
        return self.process.wait(timeout=600)

    def send(self, number):
        # Inside the test cluster, the program is a child of the process that entered it.
        is_inside = self.process.poll() is None and "exec" in self.process.args
        for one in psutil.Process(self.process.pid).children(recursive=True) if is_inside else [self.process]:
            one.send_signal(number)

    def resume(self):
        self.send(signal.SIGCONT)
        # nsenter stops when its child does.
        self.process.send_signal(signal.SIGCONT)

    def kill(self):
        self.send(signal.SIGKILL)
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        print(f"--- {self.out.stem}\n{self.stdout[-5000:]}\n{self.stderr[-5000:]}")


def start_relay(kubectl, folder, name, *arguments):
    """relay.py, in the network of that cluster."""
    command = [*kubectl.prefix, sys.executable, "-P", ROOT / "tests/harness/relay.py", *arguments]
    relay = Background(command, folder, name)
    relay.wait_for("listening")
    return relay
