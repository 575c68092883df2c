"""What `helio`'s reports cost on a cluster of 5,000 Pods, on simulated nodes."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from api import CLUSTERS
from arena import Arena
from harness.programs import HELIO
from operators import OURS
from results import Results
from scale import cluster

PODS = 5000
# Each with what it must print.
COMMANDS = {
    "why large": f"and {PODS - 2} more",
    "get node": "large-head-",
    "get workergroup": f"{PODS - 1}/{PODS - 1}",
}


def run_helio(*arguments: Any) -> tuple["subprocess.CompletedProcess[str]", float, float]:
    """Also returns its seconds, and its peak memory in MiB."""
    with tempfile.TemporaryDirectory() as folder:
        costs = Path(folder, "costs")
        # A child of this process would start with its peak of memory.
        timed: list[Any] = ["time", "-q", "-f", "%e %M", "-o", costs, HELIO, *arguments]
        result = subprocess.run(timed, capture_output=True, text=True)
        seconds, kibibytes = map(float, costs.read_text().split())
    return result, seconds, kibibytes / 1024


def commands(results: Results, runs: int) -> None:
    with Arena(OURS) as arena:
        arena.watch_pods(run_them=True)
        clusters = arena.watch(CLUSTERS, lambda one: one.get("status", {}).get("state"))
        arena.api.create(cluster("large", PODS))
        clusters.until(lambda found: found.get("large") == "ready")
        for command, expected in list(COMMANDS.items()) * runs:
            result, seconds, mebibytes = run_helio(*command.split(), "--kubeconfig", arena.kubectl.kubeconfig)
            if result.returncode != 0 or expected not in result.stdout:
                raise RuntimeError(f"helio {command} gave {result}")
            results.add(f"helio {command}, of {PODS:,} Pods: s", OURS, seconds)
            results.add(f"helio {command}, of {PODS:,} Pods: MiB", OURS, mebibytes)
