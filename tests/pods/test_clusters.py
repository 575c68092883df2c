import pytest

from harness.manifests import cluster_spec, group, ray_cluster, workers
from harness.waiting import until

pytestmark = pytest.mark.long
WORKERS = "ray.io/node-type=worker"


def in_head(kubectl, code):
    head = kubectl.status("raycluster", "c")["head"]["podName"]
    return kubectl("exec", head, "-c", "ray", "--", "python", "-c", f"import ray; ray.init(); {code}")


def nodes_in_ray(kubectl):
    return int(in_head(kubectl, "print(sum(node['Alive'] for node in ray.nodes()))"))


def test_ray_sees_workers_come_and_go_as_the_spec_and_failures_demand(kubectl, start_operator):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1, pod={"restartPolicy": "Never"}))))
    kubectl.wait_for_status("raycluster", "c", state="ready")
    assert nodes_in_ray(kubectl) == 2
    (first,) = kubectl.names("pods", WORKERS)

    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    kubectl.attempt("exec", first, "-c", "ray", "--", "killall", "-9", "raylet")
    until(lambda: first not in kubectl.names("pods"), "the dead worker to go")
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=2)
    until(lambda: nodes_in_ray(kubectl) == 3, "Ray to see both workers")

    kubectl.patch("raycluster", "c", {"spec": {"suspend": True}})
    kubectl.wait_for_status("raycluster", "c", state="suspended")
    assert not kubectl.names("pods")


def test_rays_autoscaler_adds_a_worker_on_demand_and_removes_it_when_idle(kubectl, start_operator):
    start_operator()
    spec = cluster_spec(
        workers(0, maxReplicas=2),
        head=group(rayStartParams={"num-cpus": "0"}),
        enableInTreeAutoscaling=True,
        autoscalerOptions={"version": "v2", "idleTimeoutSeconds": 5},
    )
    kubectl.apply(ray_cluster("c", spec))
    kubectl.wait_for_status("raycluster", "c", state="ready")
    ran_on = in_head(
        kubectl, "import socket; print(ray.get(ray.remote(lambda: socket.gethostname()).remote()))"
    )
    assert "c-workers-worker-" in ran_on
    until(lambda: not kubectl.names("pods", WORKERS), "the idle worker to go")
