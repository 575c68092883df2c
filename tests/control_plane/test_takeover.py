"""Against objects as KubeRay leaves them. tests/peer and tests/pods do the same against KubeRay itself."""

import json

from harness.manifests import KUBERAYS_RAY_VERSION, cluster_spec, on_ray, ray_cluster, workers
from harness.pods import wait_for_pods
from harness.programs import helio
from harness.waiting import until

HASH = "ray.io/upgrade-strategy-recreate-hash"


def run_as_kuberay(kubectl, manifest, **variables):
    kubectl.apply(manifest)
    stored = json.dumps(kubectl.get("raycluster", manifest["metadata"]["name"]))
    objects = json.loads(helio("render", "-", "-o", "json", stdin=stored.encode(), **variables).stdout)
    for item in objects["items"]:
        is_head = item["kind"] == "Pod" and item["metadata"]["labels"]["ray.io/node-type"] == "head"
        item["metadata"]["annotations"] = (
            {HASH: "THEIRS", "ray.io/kuberay-version": "v1.7.0"} if is_head else {}
        )
    kubectl("create", "-f", "-", stdin=json.dumps(objects))


def check(kubectl, *flags):
    where = ["-n", kubectl.namespace, "--watch-namespace", kubectl.namespace]
    return helio("install", "--check", "--kubeconfig", kubectl.kubeconfig, *where, *flags)


def test_a_cluster_is_adopted_with_no_pod_replaced_and_follows_later_edits(kubectl, start_operator):
    spec = cluster_spec(
        workers(2),
        workers(1, "slice", numOfHosts=2),
        upgradeStrategy={"type": "Recreate"},
        enableInTreeAutoscaling=True,
    )
    run_as_kuberay(kubectl, on_ray(KUBERAYS_RAY_VERSION, ray_cluster("c", spec)))
    lives = kubectl.pod_lives()
    result = check(kubectl)
    assert (result.returncode, result.stdout) == (
        0,
        "Found 1 RayCluster with 5 Pods, and 0 RayJobs.\n"
        "Heliostat would create, change and delete nothing.\n",
    )

    start_operator()
    until(
        lambda: all(
            "heliostat.dev/template-hash" in pod["metadata"].get("annotations", {})
            for pod in kubectl.items("pods")
        ),
        "adoption",
    )
    kubectl.wait_for_condition("c", "UpToDate", status="True")
    assert kubectl.pod_lives() == lives

    kubectl.patch("raycluster", "c", {"spec": {"rayVersion": "2.55.0"}})
    until(lambda: not kubectl.pod_lives() & lives, "an edit to recreate the Pods")


def test_the_check_lists_what_would_change_and_writes_nothing(kubectl, start_operator):
    def cluster(name, *groups, **fields):
        return on_ray(KUBERAYS_RAY_VERSION, ray_cluster(name, cluster_spec(*groups, **fields)))

    run_as_kuberay(kubectl, cluster("c", workers(1, "kept"), workers(1, "removed")))
    kubectl.apply(cluster("c", workers(1, "kept")))
    kubectl.set("service", "c-head-svc", "/spec/selector/edited", "by-hand")
    kubectl.apply(cluster("alpha", gcsFaultToleranceOptions={"backend": "rocksdb"}))
    kubectl("create", "deployment", "kuberay", "--image=kuberay")
    kubectl.set(
        "deployment",
        "kuberay",
        "/spec/template/metadata/labels/app.kubernetes.io~1component",
        "kuberay-operator",
    )
    kubectl("set", "env", "deployment/kuberay", "ENABLE_LOGIN_SHELL=true", "TZ=UTC")
    (doomed,) = kubectl.names("pods", "ray.io/group=removed")
    before = kubectl.items("all")

    result = check(kubectl)

    assert kubectl.items("all") == before
    assert result.returncode == 1
    cluster = f"RayCluster {kubectl.namespace}"
    assert result.stdout.splitlines()[2:] == [
        "Heliostat would:",
        f"  {cluster}/c: update Service c-head-svc, because it differs from the spec in selector",
        f"  {cluster}/c: delete Pod {doomed}, because its group, removed, is not in the spec",
        "",
        "Settle these first:",
        f"  {cluster}/alpha would be refused: "
        "spec.gcsFaultToleranceOptions.backend: rocksdb needs Ray 2.57 or later, and the head's image has "
        "2.54.0; use a newer Ray",
        f"  Deployment {kubectl.namespace}/kuberay sets ENABLE_LOGIN_SHELL; "
        "add --env ENABLE_LOGIN_SHELL=true",
    ]
    assert "LOGIN_SHELL" not in check(kubectl, "--env", "ENABLE_LOGIN_SHELL=true").stdout
    kubectl("delete", "deployment", "kuberay")

    others = kubectl.names("pods") - {doomed}
    start_operator()
    until(lambda: kubectl.names("pods") == others, "it to happen as listed")


def test_the_check_names_what_would_get_a_token_and_a_running_cluster_stays_open(kubectl, start_operator):
    run_as_kuberay(kubectl, ray_cluster("c", cluster_spec(workers(1))), ENABLE_DEFAULT_TOKEN_AUTH="false")
    result = check(kubectl)
    assert (result.returncode, "create, change and delete nothing" in result.stdout) == (0, True)
    assert f"ENABLE_DEFAULT_TOKEN_AUTH=false:\n  RayCluster {kubectl.namespace}/c\n" in result.stdout
    assert "token" not in check(kubectl, "--env=ENABLE_DEFAULT_TOKEN_AUTH=false").stdout

    start_operator()
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    wait_for_pods(kubectl, 3)
    for pod in kubectl.items("pods"):
        assert {"name": "RAY_AUTH_MODE", "value": "disabled"} in pod["spec"]["containers"][0]["env"]
    assert not kubectl.names("secrets")
