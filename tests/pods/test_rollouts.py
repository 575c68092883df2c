import pytest

from harness.manifests import RAY_IMAGE, cluster_spec, group, ray_cluster, workers
from harness.ray import HEAD, WORKERS, kill_actor, pod_of_actor, start_actor
from harness.waiting import until

pytestmark = pytest.mark.long


def cluster(version, replicas=2, image=RAY_IMAGE, options=None, **fields):
    container = {"env": [{"name": "VERSION", "value": version}], "image": image, "imagePullPolicy": "Never"}
    groups = [workers(replicas, container=container, maxReplicas=4)] if replicas is not None else []
    spec = cluster_spec(*groups, head=group(rayStartParams={"num-cpus": "0"}), **fields)
    return ray_cluster("c", spec, update_strategy="RollingUpdate", **(options or {}))


def wait_until_draining(kubectl, pod):
    until(
        lambda: "heliostat.dev/drain-until" in kubectl.get("pod", pod)["metadata"]["annotations"], "the drain"
    )


def wait_until_rolled(kubectl, old):
    until(lambda: not kubectl.names("pods") & old, "the old workers to go")
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=2)
    assert kubectl.condition("c", "UpToDate")["status"] == "True"


def test_idle_workers_go_first_and_a_busy_one_only_when_its_work_has_ended(kubectl, install_operator):
    install_operator()
    token = {"authOptions": {"mode": "token"}}
    kubectl.apply(cluster("1", **token))
    kubectl.wait_until_ready("c")
    head, old, busy = kubectl.pod_lives(HEAD), kubectl.names("pods", WORKERS), start_actor(kubectl, "first")

    kubectl.apply(cluster("2", **token))
    wait_until_draining(kubectl, busy)
    assert kubectl.names("pods") & old == {busy}
    assert kubectl.condition("c", "UpToDate")["message"] == "1 of 3 Pods out of date"
    assert pod_of_actor(kubectl, "first") == busy
    kill_actor(kubectl, "first")
    wait_until_rolled(kubectl, old)
    assert kubectl.wait_for_event("DeletedWorkerPod").endswith("and has drained")
    assert kubectl.pod_lives(HEAD) == head

    # Scaling down spares the busy worker, and removing its group waits for it.
    busy = start_actor(kubectl, "second")
    kubectl.apply(cluster("2", replicas=1, **token))
    until(lambda: kubectl.names("pods", WORKERS) == {busy}, "the idle worker to go")
    kubectl.apply(cluster("2", replicas=None, **token))
    wait_until_draining(kubectl, busy)
    assert pod_of_actor(kubectl, "second") == busy
    kill_actor(kubectl, "second")
    until(lambda: not kubectl.names("pods", WORKERS), "the drained worker to go")


def test_a_bad_template_stalls_the_roll_out_and_reverting_it_recovers(kubectl, install_operator):
    install_operator()
    kubectl.apply(cluster("1"))
    kubectl.wait_until_ready("c")
    old = kubectl.names("pods", WORKERS)

    kubectl.apply(cluster("1", image="absent:1"))
    kubectl.wait_for_condition("c", "UpToDate", reason="RollingUpdateStalled")
    assert kubectl.condition("c", "Ready")["reason"] == "ImagePullFailed"
    (spared,) = kubectl.names("pods") & old

    kubectl.apply(cluster("1"))
    kubectl.wait_until_ready("c")
    assert spared in kubectl.names("pods")


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_roll_out_keeps_the_size_that_the_autoscaler_chose(kubectl, install_operator, version):
    install_operator()
    autoscaled = {
        "replicas": 0,
        "options": {"drain_timeout": "10s"},
        "enableInTreeAutoscaling": True,
        "autoscalerOptions": {"version": version, "idleTimeoutSeconds": 3600},
    }
    kubectl.apply(cluster("1", **autoscaled))
    kubectl.wait_until_ready("c")
    old = {start_actor(kubectl, name) for name in ("stays", "leaves")}
    kill_actor(kubectl, "leaves")
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=2)

    kubectl.apply(cluster("2", **autoscaled))
    wait_until_rolled(kubectl, old)
    assert kubectl.get("raycluster", "c")["spec"]["workerGroupSpecs"][0]["replicas"] == 2
