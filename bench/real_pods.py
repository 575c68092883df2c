"""Runs a measuring script inside a new test cluster, with CPU limits in force."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.programs import ROOT
from harness.testbed import why_no_testbed
from results import Results


def measure_on_real_pods(script: str, results: Results, runs: int, *images: Path) -> None:
    """`script` gets the number of runs and a folder, and prints `Results.add`'s arguments as JSON lines."""
    if reason := why_no_testbed():
        print(f"Leaving out a part on real Pods: {reason}", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        cluster = ["env", f"TESTBED={folder}/cluster", str(ROOT / "tests/testbed/cluster")]
        try:
            subprocess.run([*cluster, "up"], check=True)
            for image in images:
                subprocess.run([*cluster, "load", image], check=True)
            inside = [*cluster, "exec", sys.executable, script, str(runs), folder]
            with subprocess.Popen(inside, stdout=subprocess.PIPE) as measuring:
                for line in measuring.stdout or ():
                    results.add(*json.loads(line))
            if measuring.returncode != 0:
                raise RuntimeError(f"{script} failed")
        finally:
            subprocess.run([*cluster, "down"], check=True)
