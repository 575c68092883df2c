"""tests/testbed/cluster, from Python."""

import subprocess
from contextlib import contextmanager
from functools import cache

import pytest

from harness.kubernetes import Kubectl
from harness.programs import IMAGE, ROOT


@cache
def why_no_testbed():
    """Empty if this host can run it."""
    result = subprocess.run([ROOT / "tests/testbed/cluster", "check"], capture_output=True, text=True)
    return result.stderr.strip().removeprefix("error: ") if result.returncode != 0 else ""


@contextmanager
def running_testbed(folder, *images, kubernetes="", oidc_client=""):
    if reason := why_no_testbed():
        pytest.skip(reason)
    variables = [f"TESTBED={folder}", "CPU_LIMITS=false", f"KUBERNETES={kubernetes}"]
    variables.append(f"OIDC_CLIENT={oidc_client}")
    script = ["env", *variables, ROOT / "tests/testbed/cluster"]
    try:
        subprocess.run([*script, "up"], check=True)
        for image in [IMAGE, *images]:
            subprocess.run([*script, "load", image], check=True)
        kubectl = Kubectl(folder / "kubeconfig", prefix=[*script, "exec"])
        kubectl.install_crds()
        yield kubectl
    finally:
        subprocess.run([*script, "down"], check=True)


def share_the_host(kubectl):
    """Through the claim "host", since a restricted Pod may have no hostPath."""
    common = {"accessModes": ["ReadWriteMany"], "storageClassName": ""}
    volume = {**common, "capacity": {"storage": "1"}, "hostPath": {"path": "/"}}
    claim = {**common, "resources": {"requests": {"storage": "1"}}, "volumeName": kubectl.namespace}
    for kind, name, spec in [
        ("PersistentVolume", kubectl.namespace, volume),
        ("PersistentVolumeClaim", "host", claim),
    ]:
        kubectl.apply({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
    kubectl.wait_for_status("pvc", "host", phase="Bound")


def offer_volume(kubectl, folder):
    """Makes `folder` the volume that a claim named "data" gets."""
    folder.mkdir()
    folder.chmod(0o777)
    spec = {
        "accessModes": ["ReadWriteMany"],
        "capacity": {"storage": "1Gi"},
        "hostPath": {"path": str(folder)},
        "claimRef": {"namespace": kubectl.namespace, "name": "data"},
    }
    name = f"{kubectl.namespace}-data"
    kubectl.apply({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": spec})
    return folder
