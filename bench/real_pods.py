"""Runs a measuring script inside a new test cluster, with CPU limits in force."""

import json
import os
import subprocess
import sys
import tempfile

from harness.programs import ROOT
from results import Results


def measure_on_real_pods(script: str, results: Results, runs: int) -> None:
    """`script` gets the number of runs, and prints the arguments of `Results.add` as lines of JSON."""
    if os.geteuid() != 0:
        print("Leaving out a part on real Pods, which needs root", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        cluster = ["env", f"TESTBED={folder}/cluster", str(ROOT / "tests/testbed/cluster")]
        try:
            subprocess.run([*cluster, "up"], check=True)
            for line in subprocess.check_output(
                [*cluster, "exec", sys.executable, script, str(runs)]
            ).splitlines():
                results.add(*json.loads(line))
        finally:
            subprocess.run([*cluster, "down"], check=True)
