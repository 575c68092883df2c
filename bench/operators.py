"""The operators under comparison, as plain processes that watch all namespaces."""

import os
import re
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

from harness import kuberay
from harness.background import Background
from harness.control_plane import free_ports
from harness.programs import HELIO
from harness.waiting import until

OURS, DEFAULT, TUNED, FLOOR = "Heliostat", "KubeRay", "KubeRay, tuned", "No operator"
BY_HAND = "Ray by hand"
UNLIMITED = ["--qps=2000", "--burst=4000"]
WRITES = "POST|PUT|PATCH|DELETE"
QUIET_SECONDS, MOST_WAITS = 2, 10


def names() -> list[str]:
    return [OURS, DEFAULT, TUNED] if os.environ.get("KUBERAY_BIN") else [OURS]


def install_crds(name: str, kubectl: Any) -> None:
    if name in (DEFAULT, TUNED):
        kuberay.install_crds(kubectl)
    else:
        kubectl.install_crds()


def peak_mebibytes(pid: int) -> float:
    return mebibytes_of("VmHWM", pid)


def mebibytes_of(field: str, pid: int) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


class Operator:
    def __init__(self, name: str, kubectl: Any, folder: Path) -> None:
        (self.port,) = free_ports(1)
        command: list[Any] = [HELIO, "operator"] if name == OURS else [os.environ["KUBERAY_BIN"]]
        command += [f"--kubeconfig={kubectl.kubeconfig}", f"--metrics-addr=127.0.0.1:{self.port}"]
        command += ["--enable-leader-election=false", "--health-probe-bind-address=0"]
        command += ["--reconcile-concurrency=8", *UNLIMITED] if name == TUNED else []
        self.running = Background(command, folder, f"operator-{self.port}", env={})
        self.proc = Path(f"/proc/{self.running.process.pid}")

    def wait_until_started(self) -> None:
        started = re.compile("Reconciling|Starting workers")
        until(lambda: started.search(self.running.stdout + self.running.stderr), "the operator")

    def wait_until_quiet(self) -> None:
        """Events are written after the work that they tell of, and belong to its cost.

        With 2,000 clusters, KubeRay's periodic passes take longer than their period, and it is never quiet.
        """
        for _ in range(MOST_WAITS):
            writes, cpu = self.requests(WRITES), self.cpu_seconds()
            time.sleep(QUIET_SECONDS)
            if self.requests(WRITES) == writes and self.cpu_seconds() - cpu < QUIET_SECONDS / 10:
                return
        print(
            f"Still at work after {MOST_WAITS * QUIET_SECONDS} s: its cost is counted until now",
            file=sys.stderr,
        )

    def cpu_seconds(self) -> float:
        return sum(int(one.read_text().split()[0]) for one in self.proc.glob("task/*/schedstat")) / 1e9

    def mebibytes(self) -> float:
        return peak_mebibytes(self.running.process.pid)

    def resident_mebibytes(self) -> float:
        return mebibytes_of("VmRSS", self.running.process.pid)

    def data_mebibytes(self) -> float:
        """The rest is pages of the program's file, which the kernel can drop."""
        return mebibytes_of("RssAnon", self.running.process.pid)

    def descriptors(self) -> int:
        return len(os.listdir(self.proc / "fd"))

    def requests(self, methods: str = "[A-Z]+") -> float:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        text = opener.open(f"http://127.0.0.1:{self.port}/metrics").read().decode()
        return sum(
            map(float, re.findall(rf'rest_client_requests_total{{.*method="(?:{methods})".*}} (\S+)', text))
        )

    def bytes_exchanged(self) -> int:
        """In both directions, over the connections that are still open."""
        listing = subprocess.check_output(["ss", "-tinpOH"], text=True)
        own = [line for line in listing.splitlines() if f"pid={self.proc.name}," in line]
        return sum(map(int, re.findall(r"bytes_(?:acked|received):(\d+)", "".join(own))))

    def close(self) -> None:
        self.running.kill()
