import json
import re

import yaml
from prometheus_client.parser import text_string_to_metric_families

from harness.manifests import cluster_spec, greeter, group, ray_cluster, ray_job, workers
from harness.pods import act_as_kubelet, wait_for_pods
from harness.programs import ROOT, helio
from harness.ray import WORKERS
from harness.waiting import until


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
    assert "group gpu" in kubectl.wait_for_condition("c", "Ready", reason="QuotaExceeded")["message"]
    wait_for_pods(kubectl, 1, "ray.io/group=cpu")

    kubectl("delete", "quota", "gpus")
    wait_for_pods(kubectl, 3)
    until(lambda: not kubectl.condition("c", "ReplicaFailure"), "the condition to go")


def test_a_namespace_that_is_being_deleted_raises_no_alarm(kubectl, start_operator):
    operator = start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec()))
    wait_for_pods(kubectl, 1)
    kubectl("delete", "namespace", kubectl.namespace, "--wait=false")
    kubectl("delete", "pods", "--all")

    until(lambda: "being terminated" in str(kubectl.condition("c", "Ready")), "the refusal")
    assert "FailedToCreate" not in operator.stdout


def test_bad_objects_say_why_and_affect_no_other(kubectl, start_operator):
    deep = []
    for _ in range(300):
        deep = [deep]
    kubectl.apply(ray_cluster("deep", cluster_spec(head=group(pod={"abyss": deep}), suspend=True)))
    kubectl.apply(ray_cluster("invalid", cluster_spec(workers(1, "a_b"))))
    huge = cluster_spec(*(workers(2**31 - 1, f"g{i}", numOfHosts=2**31 - 1) for i in range(2000)))
    kubectl("create", "-f", "-", stdin=json.dumps(ray_cluster("huge", huge)))
    kubectl.apply(ray_cluster("alpha", cluster_spec(idleTerminationOptions={"timeoutSeconds": 1})))
    kubectl.apply(ray_cluster("taken", cluster_spec()))
    kubectl("create", "service", "clusterip", "taken-head-svc", "--tcp", "80")
    kubectl.apply(ray_job("job", "true", backoffLimit=-1))
    kubectl.apply(ray_cluster("good", cluster_spec()))
    start_operator()

    wait_for_pods(kubectl, 1, "ray.io/cluster=good")
    assert (
        "cannot be part of a Pod's name"
        in until(lambda: kubectl.condition("invalid", "SpecRefused"), "why")["message"]
    )
    assert (
        "was not made for Ray"
        in until(lambda: kubectl.condition("taken", "ReplicaFailure"), "why")["message"]
    )
    assert (
        "idleTerminationOptions"
        in kubectl.wait_for_condition("alpha", "Ready", reason="InvalidSpec")["message"]
    )
    status = kubectl.wait_for_status("rayjob", "job", jobDeploymentStatus="ValidationFailed")
    assert status["message"].startswith("spec.backoffLimit: is negative")

    kubectl.patch("rayjob", "job", {"spec": {"backoffLimit": 0}})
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

    assert operator.fetch("health probes", "/healthz") == operator.fetch("health probes", "/readyz") == "ok"
    kubectl.apply(ray_cluster("c", cluster_spec()))
    kubectl.wait_for_status("raycluster", "c", observedGeneration=1)
    metrics = operator.fetch("metrics", "/metrics")
    assert (
        f'kuberay_cluster_info{{name="c",namespace="{kubectl.namespace}",owner_kind="None",uid="' in metrics
    )
    assert 'leader_election_master_status{name="ray-operator-leader"} 1' in metrics
    assert {
        "controller_runtime_reconcile",
        "controller_runtime_reconcile_time_seconds",
        "workqueue_adds",
        "workqueue_depth",
        "workqueue_queue_duration_seconds",
        "rest_client_requests",
        "rest_client_request_duration_seconds",
        "process_resident_memory_bytes",
    } <= {family.name for family in text_string_to_metric_families(metrics)}


def test_the_alerts_use_metrics_that_it_serves(kubectl, start_operator, recorder):
    operator = start_operator("--metrics-addr=127.0.0.1:0", "--enable-metrics")
    (rules,) = yaml.safe_load((ROOT / "docs/alerts.yaml").read_text())["groups"]
    used = {re.search(r"(\w+)({| ==)", rule["expr"])[1] for rule in rules["rules"]}

    def samples():
        text = "".join(program.fetch("metrics", "/metrics") for program in (operator, recorder))
        return {
            sample.name: sample
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }

    kubectl.apply(greeter("s", "hello"))
    until(lambda: used <= samples().keys(), "every metric that an alert names")
    ready = samples()["helio_cluster_ready"]
    assert (ready.value, ready.labels["reason"]) == (0, "PodsStarting")


def test_the_workers_of_a_dead_node_are_replaced_and_its_head_only_once_it_is_gone(kubectl, start_operator):
    start_operator()
    on_dead_node = {"nodeName": "dead"}
    kubectl.apply(ray_cluster("c", cluster_spec(workers(2, pod=on_dead_node), head=group(pod=on_dead_node))))
    stuck = wait_for_pods(kubectl, 3)
    kubectl("delete", "pods", "--all", "--wait=false")

    wait_for_pods(kubectl, 4, WORKERS)
    fresh = [pod["metadata"] for pod in kubectl.items("pods") if pod["metadata"]["name"] not in stuck]
    assert sorted(pod["labels"]["ray.io/worker-group-replica-index"] for pod in fresh) == ["0", "1"]
    kubectl.wait_for_condition("c", "Ready", reason="HeadStuckTerminating")
    assert kubectl.names("pods", "ray.io/node-type=head") < stuck

    kubectl("delete", "pods", *stuck, "--force")
    assert not wait_for_pods(kubectl, 3) & stuck


def test_deletion_ends_with_a_warning_when_the_redis_cleanup_job_is_refused(kubectl, start_operator):
    start_operator()
    kubectl("create", "quota", "no-jobs", "--hard", "count/jobs.batch=0")
    until(lambda: kubectl.status("quota", "no-jobs"), "the quota")
    manifest = ray_cluster("c", cluster_spec(gcsFaultToleranceOptions={"redisAddress": "redis:6379"}))
    manifest["metadata"]["annotations"] = {"ray.io/gcs-ft-deletion-timeout": "5"}
    kubectl.apply(manifest)
    wait_for_pods(kubectl, 1)

    kubectl("delete", "raycluster", "c")
    assert "exceeded quota" in kubectl.wait_for_event("FailedToCreateRedisCleanupJob")
    assert "Delete the keys that start with RAY" in kubectl.wait_for_event("ForceDeletedStuckCluster")


def test_recreate_replaces_every_pod_after_an_edit_but_not_after_scaling(kubectl, start_operator):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1), upgradeStrategy={"type": "Recreate"})))
    first = wait_for_pods(kubectl, 2)
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    scaled = wait_for_pods(kubectl, 3)
    assert first < scaled

    kubectl.patch("raycluster", "c", {"spec": {"rayVersion": "2.55.0"}})
    until(lambda: len(kubectl.names("pods") - scaled) == 3, "new Pods")
    assert not kubectl.names("pods") & scaled


def test_a_missing_service_account_of_the_autoscaler_is_named(kubectl, start_operator):
    start_operator()
    kubectl.apply(
        ray_cluster(
            "c", cluster_spec(head=group(pod={"serviceAccountName": "mine"}), enableInTreeAutoscaling=True)
        )
    )
    assert "mine" in kubectl.wait_for_event("AutoscalerServiceAccountNotFound")
