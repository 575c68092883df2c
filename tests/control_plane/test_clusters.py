import json
import urllib.request

from harness.manifests import cluster_spec, group, ray_cluster, ray_job, workers
from harness.programs import helio
from harness.waiting import until

WORKERS = "ray.io/node-type=worker"


def wait_for_pods(kubectl, count, selector=""):
    return until(
        lambda: (names := kubectl.names("pods", selector)) and len(names) == count and names, f"{count} Pods"
    )


def act_as_kubelet(kubectl, name, phase="Running"):
    status = {"phase": phase, "conditions": [{"type": "Ready", "status": str(phase == "Running")}]}
    kubectl.patch("pod", name, {"status": status}, "--subresource", "status")


def is_within(wanted, actual):
    """Whether `actual` is `wanted` with what an API server adds."""
    if isinstance(wanted, dict):
        return all(key in actual and is_within(value, actual[key]) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(wanted) <= len(actual) and all(map(is_within, wanted, actual))
    return wanted == actual


def test_the_operator_creates_what_render_prints_and_it_all_goes_with_the_cluster(kubectl, start_operator):
    start_operator()
    manifest = ray_cluster(
        "c", cluster_spec(workers(2), enableInTreeAutoscaling=True, authOptions={"mode": "token"})
    )
    kubectl.apply(manifest)
    wait_for_pods(kubectl, 3)

    rendered = helio(
        "render", "-", "-o", "json", "-n", kubectl.namespace, stdin=json.dumps(manifest).encode()
    )
    kinds = "pods,services,secrets,serviceaccounts,roles,rolebindings"
    created = kubectl.items(kinds, "ray.io/cluster")
    assert len(created) == 8
    assert [
        sum(is_within(one, made) for made in created) for one in json.loads(rendered.stdout)["items"]
    ] == [1] * 8
    until(
        lambda: {"CreatedHeadPod", "CreatedService"} <= {one["reason"] for one in kubectl.items("events")},
        "events",
    )

    kubectl("delete", "raycluster", "c")
    until(lambda: not kubectl.items(kinds, "ray.io/cluster"), "everything to go")


def test_a_cluster_becomes_ready_scales_and_replaces_what_it_loses(kubectl, start_operator):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(2))))
    for name in wait_for_pods(kubectl, 3):
        act_as_kubelet(kubectl, name)
    status = kubectl.wait_for_status("raycluster", "c", state="ready", readyWorkerReplicas=2, desiredCPU="3")
    assert status["endpoints"]["dashboard"] == "8265"
    running = kubectl.names("pods", WORKERS)

    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 40)
    wait_for_pods(kubectl, 40, WORKERS)
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    assert wait_for_pods(kubectl, 2, WORKERS) == running

    failed, head = min(running), status["head"]["podName"]
    act_as_kubelet(kubectl, failed, "Failed")
    kubectl("delete", f"pod/{head}", "service/c-head-svc")
    until(lambda: len(kubectl.names("pods") - {failed, head}) == 3, "replacements")
    assert not kubectl.names("pods") & {failed, head}
    until(lambda: kubectl.names("services") == {"c-head-svc"}, "the Service")


def test_a_quota_is_reported_and_holds_up_only_its_own_group(kubectl, start_operator):
    start_operator()
    kubectl("create", "quota", "gpus", "--hard", "requests.nvidia.com/gpu=0")
    until(lambda: kubectl.status("quota", "gpus"), "the quota")
    gpu = {"resources": {"limits": {"nvidia.com/gpu": 1}}}
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1, "gpu", container=gpu), workers(1, "cpu"))))

    failure = until(lambda: kubectl.condition("c", "ReplicaFailure"), "the condition")
    assert failure["reason"] == "FailedCreateWorkerPod"
    assert 'pods "c-gpu-worker-*" is forbidden: exceeded quota' in failure["message"]
    wait_for_pods(kubectl, 1, "ray.io/group=cpu")

    kubectl("delete", "quota", "gpus")
    wait_for_pods(kubectl, 3)
    until(lambda: not kubectl.condition("c", "ReplicaFailure"), "the condition to go")


def test_bad_objects_say_why_and_affect_no_other(kubectl, start_operator):
    deep = []
    for _ in range(300):
        deep = [deep]
    kubectl.apply(ray_cluster("deep", cluster_spec(head=group(pod={"abyss": deep}), suspend=True)))
    kubectl.apply(ray_cluster("invalid", cluster_spec(workers(1, minReplicas=3, maxReplicas=2))))
    kubectl.apply(ray_cluster("taken", cluster_spec()))
    kubectl("create", "service", "clusterip", "taken-head-svc", "--tcp", "80")
    kubectl.apply(ray_job("job", ""))
    kubectl.apply(ray_cluster("good", cluster_spec()))
    start_operator()

    wait_for_pods(kubectl, 1, "ray.io/cluster=good")
    assert (
        "3 is more than maxReplicas"
        in until(lambda: kubectl.condition("invalid", "SpecRefused"), "why")["message"]
    )
    assert (
        "was not made for Ray"
        in until(lambda: kubectl.condition("taken", "ReplicaFailure"), "why")["message"]
    )
    status = kubectl.wait_for_status("rayjob", "job", jobDeploymentStatus="ValidationFailed")
    assert status["message"].startswith("spec.entrypoint: is required")

    kubectl.patch("rayjob", "job", {"spec": {"entrypoint": "true"}})
    kubectl.wait_for_status("rayjob", "job", jobDeploymentStatus="Initializing")


def test_objects_that_exist_already_are_used_or_waited_out(kubectl, start_operator):
    kubectl("create", "serviceaccount", "c")
    kubectl("create", "secret", "generic", "c", "--from-literal", "auth_token=mine")
    for name in ("c-head-svc", "j-head-svc"):
        kubectl("create", "service", "clusterip", name, "--tcp", "80")
    kubectl.apply(ray_cluster("c", cluster_spec(enableInTreeAutoscaling=True, authOptions={"mode": "token"})))
    kubectl.apply(ray_job("j", "true", submissionMode="InteractiveMode"))
    start_operator()

    until(lambda: kubectl.condition("c", "ReplicaFailure"), "the cluster to say what is in its way")
    (jobs_head,) = wait_for_pods(kubectl, 1)
    assert jobs_head.startswith("j-")
    act_as_kubelet(kubectl, jobs_head)
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Waiting")

    kubectl("delete", "service", "c-head-svc")
    wait_for_pods(kubectl, 1, "ray.io/cluster=c")
    until(lambda: not kubectl.condition("c", "ReplicaFailure"), "the condition to go")


def test_only_the_named_namespaces_are_watched(control_plane, kubectl, start_operator):
    second, unwatched = (control_plane.kubectl.in_new_namespace() for _ in range(2))
    for namespace in (unwatched, second, kubectl):
        namespace.apply(ray_cluster("c", cluster_spec()))
    start_operator(
        "-watch-namespace", f"{kubectl.namespace},{second.namespace}", "--batch-scheduler=", "--qps=50"
    )
    wait_for_pods(kubectl, 1)
    wait_for_pods(second, 1)
    assert not unwatched.names("pods")


def test_it_serves_health_and_metrics(kubectl, start_operator):
    operator = start_operator(
        "--metrics-addr=127.0.0.1:0", "--health-probe-bind-address=127.0.0.1:0", "--enable-metrics"
    )

    def fetch(message, path):
        url = f"http://127.0.0.1:{operator.logged(message)[0]['port']}{path}"
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).read().decode()

    assert fetch("Serving health probes", "/healthz") == fetch("Serving health probes", "/readyz") == "ok"
    kubectl.apply(ray_cluster("c", cluster_spec()))
    kubectl.wait_for_status("raycluster", "c", observedGeneration=1)
    metrics = fetch("Serving metrics", "/metrics")
    assert (
        f'kuberay_cluster_info{{name="c",namespace="{kubectl.namespace}",owner_kind="None",uid="' in metrics
    )
    assert 'leader_election_master_status{name="ray-operator-leader"} 1' in metrics
