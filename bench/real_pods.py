"""Runs a measuring script inside a new test cluster, with CPU limits in force."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.kubernetes import Kubectl
from harness.programs import ROOT, helio
from harness.testbed import why_no_testbed
from harness.waiting import until
from results import Results

NAMESPACE = "heliostat"


def report(measure: str, who: str, value: float) -> None:
    """For the script inside, in place of `Results.add`."""
    print(json.dumps([measure, who, value]), flush=True)


def install(kubectl: Kubectl, volume: Path) -> None:
    """Installs the operator and the recorder as a user would. The history is kept in `volume`."""
    volume.mkdir(exist_ok=True)
    subprocess.run(["chown", "-R", "65532", volume], check=True)
    spec = {
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "20Gi"},
        "hostPath": {"path": str(volume)},
    }
    kubectl.apply(
        {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "history"}, "spec": spec}
    )
    kubectl.install_crds()
    kubectl("create", "namespace", NAMESPACE)
    manifests = helio("install", "-n", NAMESPACE, "--skip-crds").stdout
    subprocess.run(
        ["kubectl", "apply", "-f", "-"], input=manifests, text=True, check=True, stdout=subprocess.DEVNULL
    )
    until(lambda: helio("history", KUBECONFIG=str(kubectl.kubeconfig)).returncode == 0, "the recorder")
    until(lambda: Kubectl(kubectl.kubeconfig, NAMESPACE).names("leases"), "the operator")


def measure_on_real_pods(script: str, results: Results, runs: int) -> None:
    """`script` gets the number of runs and a folder, and calls `report`."""
    if reason := why_no_testbed():
        print(f"Leaving out a part on real Pods: {reason}", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        cluster = ["env", f"TESTBED={folder}/cluster", str(ROOT / "tests/testbed/cluster")]
        try:
            subprocess.run([*cluster, "up"], check=True)
            subprocess.run([*cluster, "load", ROOT / "build/heliostat-image.tar"], check=True)
            inside = [*cluster, "exec", sys.executable, script, str(runs), folder]
            with subprocess.Popen(inside, stdout=subprocess.PIPE) as measuring:
                for line in measuring.stdout or ():
                    results.add(*json.loads(line))
            if measuring.returncode != 0:
                raise RuntimeError(f"{script} failed")
        finally:
            subprocess.run([*cluster, "down"], check=True)
