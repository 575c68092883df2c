"""The steps of docs/migration.md, against KubeRay itself."""

import subprocess

import pytest

from harness import kuberay
from harness.manifests import cluster_spec, group, ray_cluster, workers
from harness.programs import HELIO, helio
from harness.ray import pod_of_actor, start_actor

pytestmark = pytest.mark.long


def replace_crds(kubectl):
    kubectl("apply", "--server-side", "--force-conflicts", "-f", "-", stdin=helio("crds").stdout)


@pytest.fixture
def start_kuberay(kubectl, home, tmp_path):
    kuberay.install_crds(kubectl)
    started = []

    def start():
        started.append(kuberay.start(kubectl, tmp_path, f"kuberay-{len(started)}", home.namespace))
        started[-1].wait_for("Starting workers")
        return started[-1]

    yield start
    for peer in started:
        peer.close()
    replace_crds(kubectl)


def scale_and_wait(kubectl, replicas):
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", replicas)
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=replicas + 2)


@pytest.mark.parametrize("crds", ["theirs", "ours"])
def test_a_running_cluster_is_taken_over_and_handed_back(
    kubectl, home, install_operator, start_kuberay, crds
):
    peer = start_kuberay()
    head = group(
        {"ports": [{"name": "gcs-server", "containerPort": 6379}]},
        rayStartParams={"num-cpus": "0"},
        enableIngress=True,
    )
    spec = cluster_spec(
        workers(1),
        workers(1, "slice", numOfHosts=2),
        head=head,
        upgradeStrategy={"type": "Recreate"},
        authOptions={"mode": "token"},
    )
    kubectl.apply(ray_cluster("c", spec))
    kubectl.wait_for_status("raycluster", "c", state="ready")
    worker, lives = start_actor(kubectl, "witness"), kubectl.pod_lives()

    where = ["-n", home.namespace, "--watch-namespace", kubectl.namespace]
    check = subprocess.run(
        [*kubectl.prefix, HELIO, "install", "--check", *where], capture_output=True, text=True, check=True
    )
    assert "nothing" in check.stdout
    install_operator(ready="Waiting to lead")
    assert kubectl.condition("c", "Ready") is None
    peer.kill()
    kubectl.wait_until_ready("c")
    if crds == "ours":
        replace_crds(kubectl)
    scale_and_wait(kubectl, 2)
    assert lives < kubectl.pod_lives()
    lives = kubectl.pod_lives()

    home("delete", "deployment", "heliostat")
    kuberay.install_crds(kubectl)
    start_kuberay()
    scale_and_wait(kubectl, 3)
    assert lives < kubectl.pod_lives()
    assert pod_of_actor(kubectl, "witness") == worker
