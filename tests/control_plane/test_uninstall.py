from harness.manifests import cluster_spec, greeter, ray_cluster, ray_job
from harness.pods import wait_for_pods
from harness.programs import helio
from harness.waiting import until


def install_flags(kubectl):
    return [
        "-n",
        kubectl.namespace,
        "--create-namespace",
        "--image=i",
        "--watch-namespace",
        kubectl.namespace,
    ]


def leave_things_running(kubectl, start_operator):
    operator = start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(gcsFaultToleranceOptions={"redisAddress": "redis"})))
    kubectl.apply(ray_job("j", "true"))
    kubectl.apply(greeter("s", "Hello"))
    pods = wait_for_pods(kubectl, 3)
    operator.kill()
    return pods


def test_everything_runs_on_and_can_still_be_deleted(kubectl, start_operator, user):
    kubectl("apply", "-f", "-", stdin=helio("install", "--skip-crds", *install_flags(kubectl)).stdout)
    pods = leave_things_running(kubectl, start_operator)
    report = user("uninstall", *install_flags(kubectl))
    assert (
        f"Released RayCluster {kubectl.namespace}/c; deleting it will now leave its keys in Redis" in report
    )
    assert not kubectl.names(
        "deployments,services,serviceaccounts,roles,rolebindings", "app.kubernetes.io/part-of"
    )
    assert kubectl.names("pods") == pods
    kubectl("delete", "rayjob/j", "rayservice/s", "raycluster/c", "--timeout=60s")
    until(lambda: not kubectl.names("pods"), "the Pods to go")


def test_deleting_what_install_prints_without_crds_spares_the_namespace(kubectl):
    manifests = helio("install", "--skip-crds", *install_flags(kubectl)).stdout
    kubectl("apply", "-f", "-", stdin=manifests)
    kubectl("delete", "-f", "-", "--wait=false", stdin=manifests)
    assert kubectl.status("namespace", kubectl.namespace)["phase"] == "Active"


def test_an_operator_in_another_namespace_is_left_alone(kubectl, user, operator_kubeconfig):
    assert "but one is in default" in user.refused("uninstall")
    assert kubectl.get("clusterrolebinding", "heliostat")


def test_delete_needs_no_operator_and_says_only_what_is_so(kubectl, start_operator, user):
    leave_things_running(kubectl, start_operator)
    assert user("delete", "-y", "rayjob/j", "rayservice/s", "c").splitlines() == [
        "Deleted rayjob j",
        "Deleted rayservice s",
        "raycluster c is being deleted, and still waits for ray.io/gcs-ft-redis-cleanup-finalizer. "
        "If the operator is gone, helio uninstall releases it",
    ]
    until(lambda: kubectl.names("rayjobs,rayservices,rayclusters") == {"c"}, "their clusters to go")
