"""The steps of docs/migration.md, against KubeRay itself."""

import subprocess

import pytest

from harness import kuberay
from harness.manifests import cluster_spec, counted_job, greeter, group, ray_cluster, workers
from harness.programs import HELIO
from harness.ray import pod_of_actor, start_actor
from harness.waiting import until

pytestmark = [pytest.mark.long, pytest.mark.unrestricted]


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
    kubectl.install_crds()


def check(kubectl, home):
    command = [HELIO, "install", "--check", "-n", home.namespace, "--watch-namespace", kubectl.namespace]
    return subprocess.check_output([*kubectl.prefix, *command], text=True)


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

    assert "nothing" in check(kubectl, home)
    install_operator(ready="Waiting to lead")
    assert kubectl.condition("c", "Ready") is None
    peer.kill()
    kubectl.wait_until_ready("c")
    if crds == "ours":
        kubectl.install_crds()
    scale_and_wait(kubectl, 2)
    assert lives < kubectl.pod_lives()
    lives = kubectl.pod_lives()

    home("delete", "deployment", "heliostat")
    kuberay.install_crds(kubectl)
    start_kuberay()
    scale_and_wait(kubectl, 3)
    assert lives < kubectl.pod_lives()
    assert pod_of_actor(kubectl, "witness") == worker


def test_jobs_that_kuberay_started_finish_and_run_once(
    kubectl, home, install_operator, start_kuberay, tmp_path
):
    peer, modes = (
        start_kuberay(),
        {"by-job": "K8sJobMode", "by-http": "HTTPMode", "by-sidecar": "SidecarMode"},
    )
    for name, mode in modes.items():
        job = counted_job(name, tmp_path, mode, ttlSecondsAfterFinished=3600)
        # KubeRay would run the rest of a list of commands in its submitter.
        (tmp_path / f"{name}.sh").write_text(job["spec"]["entrypoint"])
        job["spec"]["entrypoint"] = f"bash /shared/{name}.sh"
        kubectl.apply(job)
        kubectl.wait_for_status("rayjob", name, jobStatus="RUNNING")
    lives = kubectl.pod_lives("")
    assert "nothing" in check(kubectl, home)
    install_operator(ready="Waiting to lead")
    peer.kill()
    for cluster in kubectl.names("rayclusters"):
        kubectl.wait_until_ready(cluster)

    (tmp_path / "finish").touch()
    for name in modes:
        kubectl.wait_for_status("rayjob", name, jobDeploymentStatus="Complete", succeeded=1)
        assert (tmp_path / name).read_text() == "ran\n"
    assert kubectl.pod_lives("") == lives


def test_a_service_that_kuberay_started_serves_on_and_is_handed_back(
    kubectl, home, install_operator, start_kuberay, start_callers
):
    peer, groups = start_kuberay(), [{"groupName": "workers", "replicas": 1}]
    kubectl.apply(greeter("s", "Hello", worker_groups=groups))
    kubectl.wait_until_ready("s", "rayservice")
    until(lambda: all(pod["status"]["phase"] == "Running" for pod in kubectl.items("pods")), "the worker")
    lives, callers = kubectl.pod_lives(), start_callers()
    assert check(kubectl, home).splitlines() == [
        "Found 1 RayCluster with 2 Pods, 1 RayService, and 0 RayJobs.",
        "Heliostat would create, change and delete nothing.",
    ]
    install_operator(ready="Waiting to lead")
    peer.kill()
    until(lambda: "heliostat.dev/serve-config-hash" in kubectl("get", "pods", "-o", "json"), "adoption")
    kubectl.apply(greeter("s", "Hej", worker_groups=groups))
    callers.expect("Hej")

    home("delete", "deployment", "heliostat")
    start_kuberay()
    kubectl.apply(greeter("s", "Hola", worker_groups=groups))
    callers.expect("Hola")
    assert kubectl.pod_lives() == lives
    assert callers.failures() == []
