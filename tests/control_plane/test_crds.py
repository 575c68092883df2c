import json
import subprocess
import sys

import pytest

from harness.manifests import cluster_spec, greeter, group, ray_cluster, ray_job, workers
from harness.programs import KUBERNETES_BIN, ROOT, helio


def test_they_are_structural(kubectl):
    crds = [crd for crd in kubectl.items("crd") if crd["spec"]["group"] == "ray.io"]
    assert {crd["spec"]["names"]["kind"] for crd in crds} == {
        "RayCluster",
        "RayJob",
        "RayService",
        "RayCronJob",
    }
    for crd in crds:
        assert {one["type"] for one in crd["status"]["conditions"]} == {"NamesAccepted", "Established"}


def test_they_carry_the_defaults_that_rays_autoscaler_needs(kubectl):
    kubectl.apply(ray_job("j", "true", cluster_spec(group(groupName="g"))))
    spec = kubectl.get("rayjob", "j")["spec"]
    assert (spec["submissionMode"], spec["backoffLimit"], spec["ttlSecondsAfterFinished"]) == (
        "K8sJobMode",
        0,
        0,
    )
    defaulted = spec["rayClusterSpec"]["workerGroupSpecs"][0]
    del defaulted["template"]
    assert defaulted == {
        "groupName": "g",
        "replicas": 0,
        "minReplicas": 0,
        "maxReplicas": 2147483647,
        "numOfHosts": 1,
        "priority": 0,
        "rayStartParams": {},
    }


def test_they_keep_every_pod_field_in_both_versions(kubectl):
    head = group({"lifecycle": {"preStop": {"sleep": {"seconds": 1}}}}, {"fieldOfTheFuture": {"a": [1]}})
    kubectl.apply({**ray_cluster("c", cluster_spec(head=head)), "apiVersion": "ray.io/v1alpha1"})
    assert kubectl.get("rayclusters.v1.ray.io", "c")["spec"]["headGroupSpec"] == {
        **head,
        "rayStartParams": {},
    }


@pytest.mark.parametrize(
    ("manifest", "complaint"),
    [
        (ray_cluster("c", cluster_spec(workers("two"))), "replicas"),
        (ray_cluster("c", cluster_spec(head=group({"resources": {"limits": {"memory": "4GB"}}}))), "memory"),
        (ray_cluster("c", cluster_spec(rayVerison="2")), "unknown field"),
        (ray_cluster("c", cluster_spec(managedBy="someone")), "managedBy field value must be"),
        (ray_cluster("c", cluster_spec(workers(1, minReplicas=3, maxReplicas=2))), "more than maxReplicas"),
        (ray_job("j", "true", cluster_spec(workers(1, minReplicas=-1))), "cannot be negative"),
        (
            ray_cluster(
                "c", cluster_spec(head=group(resources={"CPU": "1"}, rayStartParams={"num-cpus": "1"}))
            ),
            "cannot be combined",
        ),
        (
            ray_cluster(
                "c",
                cluster_spec(head=group(rayStartParams={"redis-password": "x"}), gcsFaultToleranceOptions={}),
            ),
            "use its redisPassword",
        ),
        (ray_job("j", "true", deletionStrategy={"onSuccess": {"policy": "DeleteSelf"}}), "both onSuccess"),
    ],
)
def test_they_refuse_common_mistakes(kubectl, manifest, complaint):
    assert complaint in kubectl.attempt("apply", "-f", "-", stdin=json.dumps(manifest)).stderr


def test_they_accept_what_only_the_operator_objects_to(kubectl):
    kubectl.apply(ray_cluster("c" * 60, cluster_spec(workers(9, maxReplicas=2))))
    assert kubectl.names("rayclusters") == {"c" * 60}


def test_the_api_server_accepts_what_render_prints(kubectl):
    spec = cluster_spec(workers(1, numOfHosts=2), enableInTreeAutoscaling=True, authOptions={"mode": "token"})
    rendered = helio(
        "render", "-", "-n", kubectl.namespace, stdin=json.dumps(ray_job("j", "true", spec)).encode()
    )
    assert len(kubectl("create", "-f", "-", stdin=rendered.stdout).splitlines()) == 12


@pytest.mark.parametrize(
    ("manifest", "count"),
    [(greeter("s", "Hello"), 7), (ray_job("j", "true", submissionMode="SidecarMode"), 5)],
)
def test_the_api_server_accepts_services_and_sidecars_as_rendered(kubectl, manifest, count):
    rendered = helio("render", "-", "-n", kubectl.namespace, stdin=json.dumps(manifest).encode())
    assert len(kubectl("create", "-f", "-", stdin=rendered.stdout).splitlines()) == count


def test_our_kubernetes_types_are_the_ones_that_the_server_publishes(kubectl, tmp_path):
    variables = {"PATH": KUBERNETES_BIN, "KUBECONFIG": kubectl.kubeconfig, "HOME": tmp_path}
    published = subprocess.check_output([sys.executable, ROOT / "tools/kubernetes_schema.py"], env=variables)
    assert json.loads(published) == json.loads((ROOT / "src/model/schema/kubernetes_types.json").read_text())
