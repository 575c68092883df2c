"""Real Ray in real Pods, on tests/testbed/cluster."""

import os
import subprocess

import pytest

from harness.kubernetes import Kubectl, Operators
from harness.programs import ROOT


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    if os.geteuid() != 0:
        pytest.skip("the tests on real Pods need root")
    folder = tmp_path_factory.mktemp("pods") / "cluster"
    script = ["env", f"TESTBED={folder}", "CPU_LIMITS=false", ROOT / "tests/testbed/cluster"]
    try:
        subprocess.run([*script, "up"], check=True)
        kubectl = Kubectl(folder / "kubeconfig", prefix=[*script, "exec"])
        kubectl.install_crds()
        yield kubectl
    finally:
        subprocess.run([*script, "down"], check=True)


@pytest.fixture
def kubectl(cluster):
    inside = cluster.in_new_namespace()
    yield inside
    print(inside("get", "all,events"))
    inside("delete", "namespace", inside.namespace, "--wait=false")
    inside("delete", "pods", "--all", "--grace-period=1", "--wait=false")


@pytest.fixture
def start_operator(kubectl, tmp_path):
    with Operators(kubectl, tmp_path) as operators:
        yield operators
