"""Drains, evictions and spot notices, with a second node."""

import json
import subprocess
from datetime import UTC, datetime

import pytest

from harness.manifests import (
    KUBERAYS_RAY_VERSION,
    RAY_VERSION,
    cluster_spec,
    greeter,
    group,
    group_pods,
    on_ray,
    ray_cluster,
    ray_job,
    with_options,
    with_shared,
    workers,
)
from harness.ray import HEAD, WORKERS, in_head, kill_actor, start_actor
from harness.waiting import until

pytestmark = pytest.mark.long

NO_CPUS = {"rayStartParams": {"num-cpus": "0"}}
SPOT_NOTICE = "cloud.google.com/impending-node-termination:NoSchedule"
PIN = "karpenter.sh/do-not-disrupt"
TASKS = """
import ray, socket, time

@ray.remote(num_cpus=0.5)
def task(number):
    with open(f"/shared/task-{number}", "a") as starts:
        print(socket.gethostname(), file=starts)
    time.sleep(20 if number < 2 else 0)

first = [task.remote(0), task.remote(1)]
ray.wait(first)
ray.get([*first, task.remote(2)])
"""


@pytest.fixture
def second_node(cluster):
    if "second" not in cluster.names("nodes"):
        subprocess.run([*cluster.prefix[:-1], "add-node"], check=True)
    yield "second"
    taints = [{"key": "testbed/second", "effect": "NoSchedule"}]
    cluster.patch("node", "second", {"spec": {"taints": taints, "unschedulable": False}})


def with_usual_grace(manifest):
    for pod in group_pods(manifest):
        del pod["terminationGracePeriodSeconds"]
    return manifest


def prefer_second_node(pod):
    term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["second"]}]}
    preferences = [{"weight": 100, "preference": term}]
    pod["affinity"] = {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferences}}
    pod["tolerations"] = [{"key": "testbed/second", "operator": "Exists"}]


def nodes_of(kubectl, selector):
    return [pod["spec"].get("nodeName") for pod in kubectl.items("pods", selector)]


def annotations_of(kubectl, pod):
    return kubectl.get("pod", pod)["metadata"]["annotations"]


def service_on_a_worker(greeting, release, **fields):
    one_worker = [{"groupName": "workers", "replicas": 1}]
    service = greeter("s", greeting, release, one_worker, rayClusterDeletionDelaySeconds=3, **fields)
    service["spec"]["rayClusterConfig"]["headGroupSpec"].update(NO_CPUS)
    return with_usual_grace(service)


def test_a_drain_and_an_upgrade_lose_no_request(kubectl, start_operator, start_callers, second_node):
    start_operator()
    service = service_on_a_worker("Hello", "1")
    for pod in group_pods(service):
        prefer_second_node(pod)
    kubectl.apply(service)
    kubectl.wait_until_ready("s", "rayservice")
    until(lambda: kubectl.status("rayservice", "s")["numServeEndpoints"] == 2, "both proxies")
    assert nodes_of(kubectl, "ray.io/cluster") == [second_node] * 2
    lives, callers = kubectl.pod_lives(), start_callers()
    until(lambda: kubectl.items("pdb")[0]["status"]["disruptionsAllowed"] == 1, "the budget")
    kubectl("cordon", second_node)
    callers.expect_more()
    assert kubectl.pod_lives() == lives

    kubectl("drain", second_node, "--delete-emptydir-data", "--pod-selector=ray.io/node-type=worker")
    callers.expect_more()
    assert callers.failures() == []
    kubectl("drain", second_node, "--delete-emptydir-data")
    callers.expect_more()
    assert callers.failures() == []
    assert set(nodes_of(kubectl, "ray.io/cluster")) == {"testbed"}

    until(lambda: len(kubectl.names("pods")) == 2, "the old cluster's Pods to go")
    old = kubectl.names("pods")
    kubectl.apply(service_on_a_worker("Hej", "2"))
    until(lambda: not old & kubectl.names("pods"), "the upgrade", seconds=600)
    callers.expect("Hej")
    callers.expect_more()
    assert callers.failures() == []
    assert not [one for one in kubectl.items("events") if one["reason"] == "FailedToCloseConnections"]
    print(len(callers.stdout.splitlines()), "requests")


def test_a_service_with_one_proxy_outlives_an_eviction_and_is_not_ready_without_its_replica(
    kubectl, install_operator, start_callers
):
    install_operator("--no-history")
    kubectl.apply(service_on_a_worker("Hello", "1", excludeHeadPodFromServeSvc=True))
    kubectl.wait_until_ready("s", "rayservice")
    (worker,), callers = kubectl.names("pods", WORKERS), start_callers()
    until(lambda: kubectl.items("pdb")[0]["status"]["disruptionsAllowed"] == 1, "the budget")
    kubectl.evict(worker)
    until(lambda: worker not in kubectl.names("pods"), "the worker to go")
    callers.expect_more()
    assert callers.failures() == []

    kubectl.patch("rayservice", "s", {"spec": {"excludeHeadPodFromServeSvc": False}})
    kubectl.wait_for_status("rayservice", "s", numServeEndpoints=2)
    kubectl("delete", "pods", "-l", WORKERS, "--force", "--grace-period=0")
    kubectl.wait_for_condition("s", "Ready", "rayservice", reason="NoServeReplicas")
    kubectl.wait_until_ready("s", "rayservice")


def start_tasks(kubectl, folder, adapt=lambda pod: None):
    """Returns the worker on which two tasks of 20 seconds have just started."""
    (folder / "tasks.py").write_text(TASKS)
    spec = cluster_spec(workers(1, **with_shared(folder)), head=group(**with_shared(folder), **NO_CPUS))
    adapt(spec["workerGroupSpecs"][0]["template"]["spec"])
    kubectl.apply(with_usual_grace(ray_job("j", "python /shared/tasks.py", spec, submissionMode="HTTPMode")))
    until(lambda: (folder / "task-0").exists() and (folder / "task-1").exists(), "the tasks")
    (worker,) = kubectl.names("pods", WORKERS)
    return worker


def expect_each_task_once(kubectl, folder, worker):
    kubectl.wait_for_status("rayjob", "j", jobStatus="SUCCEEDED")
    first, second, third = [(folder / f"task-{number}").read_text().split() for number in range(3)]
    assert first == second == [worker]
    assert len(third) == 1
    assert third != [worker]


def test_tasks_finish_on_a_node_with_a_spot_notice(kubectl, start_operator, second_node, tmp_path):
    start_operator()
    kubectl("label", "--overwrite", "node", second_node, "cloud.google.com/gke-spot=true")
    worker = start_tasks(kubectl, tmp_path, prefer_second_node)
    kubectl("taint", "node", second_node, SPOT_NOTICE)
    until(lambda: len(kubectl.names("pods", WORKERS)) == 2, "the replacement beside the old worker")
    marks = annotations_of(kubectl, worker)
    assert (
        datetime.fromisoformat(marks["heliostat.dev/drain-until"]) - datetime.now(UTC)
    ).total_seconds() <= 30
    assert marks[PIN] == "true"
    expect_each_task_once(kubectl, tmp_path, worker)
    until(lambda: nodes_of(kubectl, WORKERS) == ["testbed"], "the old worker to go")


@pytest.mark.parametrize("version", [RAY_VERSION, KUBERAYS_RAY_VERSION])
def test_tasks_finish_on_an_evicted_worker(kubectl, start_operator, tmp_path, version):
    kubectl.adaptations.append(lambda manifest: on_ray(version, manifest))
    start_operator()
    worker = start_tasks(kubectl, tmp_path)
    kubectl.evict(worker)
    until(lambda: len(kubectl.names("pods", WORKERS)) == 2, "the replacement beside the old worker")
    expect_each_task_once(kubectl, tmp_path, worker)


def let_ray_check_tokens(kubectl):
    """What Ray's manual has an administrator do for enableK8sTokenAuth."""
    account = f"--serviceaccount={kubectl.namespace}:default"
    kubectl("create", "clusterrolebinding", kubectl.namespace, "--clusterrole=system:auth-delegator", account)
    rule = {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["ray:write"]}
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": "ray"}}
    kubectl.apply({**role, "rules": [rule]})
    kubectl("create", "rolebinding", "ray", "--role=ray", account)


def test_scaling_down_drains_and_idleness_is_seen_through_the_proxy_with_kubernetes_tokens(
    kubectl, install_operator
):
    install_operator("--no-history", "--use-kubernetes-proxy")
    let_ray_check_tokens(kubectl)
    auth = {"mode": "token", "enableK8sTokenAuth": True}
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1), head=group(**NO_CPUS), authOptions=auth)))
    kubectl.wait_until_ready("c")
    worker = start_actor(kubectl, "busy")
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 0)
    is_draining = "print(bool(ray._private.state.state.get_draining_nodes()))"
    until(lambda: in_head(kubectl, is_draining) == "True", "Ray to drain the worker")
    assert "deletionTimestamp" not in kubectl.get("pod", worker)["metadata"]
    kill_actor(kubectl, "busy")
    assert "has drained" in kubectl.wait_for_event("DeletedWorkerPod")
    kubectl("annotate", "raycluster", "c", "heliostat.dev/idle-timeout=3s")
    kubectl.wait_for_status("raycluster", "c", state="suspended")


def gpu_group(name, is_there, **fields):
    pod = {} if is_there else {"nodeSelector": {"no": "such-node"}}
    container = {"env": [{"name": "MODEL", "value": name}]}
    return workers(0, name, container=container, pod=pod, rayStartParams={"num-gpus": "1"}, **fields)


def test_rays_autoscaler_gets_its_worker_from_the_fallback_and_removes_it(kubectl, start_operator):
    start_operator()
    groups = [gpu_group("h100", False, maxReplicas=1), gpu_group("a100", True, maxReplicas=1)]
    # Ray prefers the group whose resources the task leaves least unused.
    groups[1]["rayStartParams"]["num-gpus"] = "2"
    options = {"idleTimeoutSeconds": 5}
    spec = cluster_spec(
        *groups, head=group(**NO_CPUS), enableInTreeAutoscaling=True, autoscalerOptions=options
    )
    kubectl.apply(ray_cluster("c", spec, fallback="h100=a100", fallback_after="3s"))
    kubectl.wait_until_ready("c")
    task = "import os; print(ray.get(ray.remote(lambda: os.environ['MODEL']).options(num_gpus=1).remote()))"
    assert in_head(kubectl, task).splitlines()[-1] == "a100"
    assert "unschedulable for 3s, so a100" in kubectl.wait_for_event("DeletedWorkerPod")

    def replicas():
        return [one["replicas"] for one in kubectl.get("raycluster", "c")["spec"]["workerGroupSpecs"]]

    until(lambda: replicas() == [0, 0] and not kubectl.names("pods", WORKERS), "the idle worker to go")
    assert len(kubectl.names("pods", HEAD)) == 1


def test_a_job_starts_at_its_minimum(kubectl, start_operator, user):
    start_operator()
    scarce = {**gpu_group("h100", False, minReplicas=0), "replicas": 2}
    job = ray_job("j", "sleep infinity", cluster_spec(scarce), submissionMode="HTTPMode")
    kubectl.apply(job)
    until(lambda: "start-at=minReplicas" in user.why("j")["nextStep"], "the advice")
    kubectl.apply(with_options(job, start_at="minReplicas"))
    kubectl.wait_for_status("rayjob", "j", jobStatus="RUNNING")
    assert user.why("j")["reason"] == "RunningWithFewerWorkers"
    assert json.loads(user("why", "-o", "json"))["items"] == []
