"""What other tools see of Ray objects: Argo CD's and Flux's health checks, repeated applies, and roles."""

import json
import subprocess

import pytest
import yaml

from harness.manifests import (
    cluster_spec,
    greeter,
    ray_cluster,
    ray_cluster_pool,
    ray_job,
    ray_object,
    workers,
)
from harness.pods import act_as_kubelet, wait_for_pods
from harness.programs import ROOT
from harness.ray import WORKERS
from harness.waiting import until

CHECKS = ROOT / "docs/argocd-health.yaml"
KINDS = ("rayclusters", "rayjobs", "rayservices", "raycronjobs", "rayclusterpools")


def in_lua(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"[{in_lua(key)}]={in_lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ",".join(map(in_lua, value)) + "}"
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte:03}" for byte in value.encode()) + '"'
    return "nil" if value is None else json.dumps(value)


def health_of(stored):
    group = stored["apiVersion"].split("/")[0]
    check = yaml.safe_load(CHECKS.read_text())["data"][
        f"resource.customizations.health.{group}_{stored['kind']}"
    ]
    program = f"""
        local check = assert(loadstring({in_lua(check)}))
        local result = setfenv(check, {{obj = {in_lua(stored)}, ipairs = ipairs}})()
        io.write(result.status, ": ", result.message)"""
    return subprocess.check_output(["lua5.1", "-"], input=program, text=True)


def kstatus_of(stored):
    """By the rules that kstatus documents for a kind that it does not know."""
    status = stored.get("status", {})
    conditions = {one["type"]: one["status"] == "True" for one in status.get("conditions", [])}
    generation = stored["metadata"]["generation"]
    if status.get("observedGeneration", generation) != generation or conditions.get("Reconciling"):
        return "InProgress"
    if conditions.get("Stalled"):
        return "Failed"
    return "Current" if conditions.get("Ready", True) else "InProgress"


def wait_for_health(kubectl, name, start):
    until(lambda: health_of(kubectl.get(name)).startswith(start), f"{name} to be {start}")
    in_flux = {"Healthy": "Current", "Degraded": "Failed", "Progressing": "InProgress"}
    # A suspended cluster or service is not Ready.
    in_flux["Suspended"] = "Current" if "job" in name.lower() else "InProgress"
    assert kstatus_of(kubectl.get(name)) == in_flux[start.split(":")[0]], name


def test_the_health_of_a_cluster_follows_its_life(kubectl, start_operator):
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1)), update_strategy="RollingUpdate"))
    assert health_of(kubectl.get("raycluster/c")) == "Progressing: The operator has not seen this spec yet"
    assert kstatus_of(kubectl.get("raycluster/c")) == "InProgress"
    start_operator()
    pods = wait_for_pods(kubectl, 2)
    wait_for_health(kubectl, "raycluster/c", "Progressing: Waiting for the head")
    for pod in pods:
        act_as_kubelet(kubectl, pod)
    wait_for_health(kubectl, "raycluster/c", "Healthy")
    kubectl("annotate", "raycluster/c", "heliostat.dev/idle-timeout=soon")
    wait_for_health(kubectl, "raycluster/c", "Degraded")
    kubectl("annotate", "raycluster/c", "heliostat.dev/idle-timeout-")
    kubectl.set("raycluster", "c", "/spec/suspend", True)
    wait_for_health(kubectl, "raycluster/c", "Suspended")


def test_the_health_of_the_other_kinds(kubectl, start_operator):
    start_operator()
    schedule = {"schedule": "0 0 1 1 *", "jobTemplate": ray_job("", "true")["spec"]}
    resting = greeter("resting", "Hello")
    resting["spec"]["rayClusterConfig"]["suspend"] = True
    expected = [
        (ray_job("starting", "true"), "Progressing"),
        (ray_job("queued", "true", suspend=True, shutdownAfterJobFinishes=True), "Suspended"),
        (ray_job("late", "true", activeDeadlineSeconds=1), "Degraded"),
        (ray_job("invalid", "true", backoffLimit=1, clusterSelector={"ray.io/cluster": "none"}), "Degraded"),
        (greeter("starting", "Hello"), "Progressing"),
        (resting, "Suspended"),
        (
            greeter("invalid", "Hello", upgradeStrategy={"type": "NewClusterWithIncrementalUpgrade"}),
            "Degraded",
        ),
        (ray_cluster_pool("empty", 0, cluster_spec()), "Healthy"),
        (ray_cluster_pool("filling", 1, cluster_spec()), "Progressing: RayCluster"),
        (ray_object("RayCronJob", "yearly", schedule), "Healthy"),
        (ray_object("RayCronJob", "invalid", {**schedule, "schedule": "never"}), "Degraded"),
        (ray_object("RayCronJob", "paused", {**schedule, "suspend": True}), "Suspended"),
    ]
    for manifest, _ in expected:
        kubectl.apply(manifest)
    for manifest, health in expected:
        wait_for_health(kubectl, f"{manifest['kind']}/{manifest['metadata']['name']}", health)


@pytest.mark.parametrize("how", [[], ["--server-side", "--force-conflicts"]], ids=["kubectl", "flux"])
def test_applying_a_manifest_again_does_not_undo_the_autoscalers_work(kubectl, start_operator, how):
    def apply(replicas):
        cluster = ray_cluster(
            "c", cluster_spec(workers(replicas), workers(0, "other"), enableInTreeAutoscaling=True)
        )
        kubectl("apply", *how, "-f", "-", stdin=json.dumps(cluster))

    def autoscale(replicas, to_delete=()):
        group = "/spec/workerGroupSpecs/0"
        values = {"replicas": replicas, "scaleStrategy": {"workersToDelete": list(to_delete)}}
        patch = [{"op": "add", "path": f"{group}/{key}", "value": value} for key, value in values.items()]
        kubectl(
            "patch", "raycluster/c", "--type=json", "--field-manager=python-requests", "-p", json.dumps(patch)
        )
        return wait_for_pods(kubectl, replicas, WORKERS)

    def expect_kept(pods):
        for _ in range(3):
            apply(2)
            generation = kubectl.get("raycluster/c")["metadata"]["generation"]
            until(
                lambda: kubectl.get("raycluster/c")["spec"]["workerGroupSpecs"][0]["replicas"] == len(pods),
                "its size",
            )
            until(lambda: kubectl.status("raycluster", "c")["observedGeneration"] >= generation, "the status")  # noqa: B023
            assert kubectl.names("pods", WORKERS) == pods

    start_operator()
    apply(2)
    for pod in wait_for_pods(kubectl, 3):
        act_as_kubelet(kubectl, pod)
    kubectl.wait_until_ready("c")
    expect_kept(autoscale(1, [kubectl.names("pods", WORKERS).pop()]))
    expect_kept(autoscale(4))
    apply(5)
    wait_for_pods(kubectl, 5, WORKERS)


def test_a_group_that_is_removed_from_the_manifest_goes_though_it_was_autoscaled(kubectl):
    def apply(*groups):
        kubectl(
            "apply", "--server-side", "-f", "-", stdin=json.dumps(ray_cluster("c", cluster_spec(*groups)))
        )

    apply(workers(1, "kept"), workers(1, "removed"))
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/1/replicas", 3)
    kubectl.set(
        "raycluster", "c", "/spec/workerGroupSpecs/0/scaleStrategy", {"scaleGate": [{"type": "Quota"}]}
    )
    apply(workers(1, "kept"))
    (kept,) = kubectl.get("raycluster/c")["spec"]["workerGroupSpecs"]
    assert kept["scaleStrategy"] == {"scaleGate": [{"type": "Quota"}]}


def test_a_label_that_is_removed_from_the_manifest_is_removed_from_the_object(kubectl, start_operator):
    start_operator()
    cluster = ray_cluster("c", cluster_spec())
    labelled = {**cluster, "metadata": {"name": "c", "labels": {"team": "a"}}}
    kubectl("apply", "--server-side", "-f", "-", stdin=json.dumps(labelled))
    kubectl.wait_for_condition("c", "Ready")
    kubectl("apply", "--server-side", "-f", "-", stdin=json.dumps(cluster))
    assert "labels" not in kubectl.get("raycluster/c")["metadata"]


def test_the_checks_patch_a_config_map_as_the_manual_says(kubectl):
    kubectl("create", "configmap", "argocd-cm", "--from-literal=url=kept")
    kubectl("patch", "configmap", "argocd-cm", "--patch-file", CHECKS)
    assert kubectl.get("configmap/argocd-cm")["data"] == {
        "url": "kept",
        **yaml.safe_load(CHECKS.read_text())["data"],
    }


@pytest.mark.parametrize("role", ["view", "edit", "admin"])
def test_the_default_roles_cover_rays_kinds_but_not_their_statuses(kubectl, operator_kubeconfig, role):
    kubectl("create", "rolebinding", role, f"--clusterrole={role}", "--user=ada")

    def may(*words):
        return kubectl.attempt("auth", "can-i", *words, "--as=ada").returncode == 0

    until(lambda: all(may("list", kind) for kind in KINDS), "the right to read")
    until(lambda: {may("create", kind) for kind in KINDS} == {role != "view"}, "the right to create")
    assert may("patch", "rayclusterpools", "--subresource=scale") == (role != "view")
    assert not may("update", "rayjobs", "--subresource=status")
