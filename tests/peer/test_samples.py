"""KubeRay and Heliostat, side by side on a real API server, over KubeRay's sample manifests."""

import difflib
import json
import re

import pytest
import yaml

from harness import kuberay
from harness.control_plane import ControlPlane
from harness.manifests import cluster_spec, group, ray_cluster, workers
from harness.operator_processes import Operators
from harness.programs import helio, path_in
from harness.waiting import until

pytestmark = pytest.mark.long
SPEC_FIELDS = {"RayJob": "rayClusterSpec", "RayService": "rayClusterConfig"}
OUR_VARIABLES = {
    "AUTOSCALER_MAX_CONCURRENT_LAUNCHES",
    "RAY_AUTH_SKIP_METRICS",
    "RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S",
    "RAY_raylet_client_connect_timeout_milliseconds",
    "RAY_raylet_client_num_connect_attempts",
}
OUR_VALUES = [
    {"name": "RAY_AUTH_MODE", "value": "disabled"},
    {"name": "RAY_enable_autoscaler_v2", "value": "false"},
]


def needs_a_gate(spec):
    """KubeRay's Pods for these differ by design. The tests of those features hand such clusters over."""
    backend = spec.get("gcsFaultToleranceOptions", {}).get("backend")
    return backend == "rocksdb" or bool({"networkPolicy", "tlsOptions", "historyServerOptions"} & spec.keys())


def sample_clusters():
    """Each RayCluster, and the cluster of each job and service."""
    for file in sorted(path_in("KUBERAY_SAMPLES").rglob("*.yaml")):
        for item in filter(None, yaml.safe_load_all(file.read_text())):
            kind = item.get("kind")
            spec = item["spec"] if kind == "RayCluster" else item.get("spec", {}).get(SPEC_FIELDS.get(kind))
            if spec and not needs_a_gate(spec):
                yield file.name, {key: item["metadata"].get(key) for key in ("labels", "annotations")}, spec


def create(kubectl, name, metadata, spec):
    for one in [spec["headGroupSpec"], *spec.get("workerGroupSpecs", [])]:
        if account := one["template"]["spec"].get("serviceAccountName"):
            kubectl.attempt("create", "serviceaccount", account)
    # The samples share a namespace here.
    service = spec["headGroupSpec"].get("headService", {}).get("metadata", {})
    if "name" in service:
        service["name"] = f"{name}-named"
    manifest = {
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": {**metadata, "name": name},
        "spec": spec,
    }
    kubectl("create", "-f", "-", stdin=json.dumps(manifest))


def plain_start(command):
    """From ulimit on: what comes before it is the container's own command, which is quoted differently."""
    command = re.sub(r"(?s)^.*(?=ulimit -n \$\{RAY_START)", "", command)
    command = re.sub(r"(?s)\(trap - INT QUIT; exec (.*) \) &\n.*", r"\1", command)
    command = re.sub(r'"(\$REDIS_\w+)"', r"\1", command)
    return " ".join(word for word in command.split() if word != "--num-gpus=0")


def without_listed_differences(container):
    """Each step here is a row of docs/differences.md."""
    container.pop("startupProbe", None)
    for probe in (container.get(name, {}) for name in ("readinessProbe", "livenessProbe")):
        probe.pop("initialDelaySeconds", None)
        # Without a rayVersion of 2.53 or later KubeRay runs wget, so only the port is the same.
        if "healthz" in json.dumps(probe):
            check = probe.pop("exec", None) or probe.pop("httpGet")
            probe["port"] = re.findall(r"\b\d{4,5}\b", json.dumps(check))[:1]
    if container["name"] == "wait-gcs-ready":
        del container["args"]
    if container["name"] == "autoscaler":
        container.pop("securityContext", None)
        container.pop("imagePullPolicy", None)
    container["args"] = [plain_start(argument) for argument in container.get("args", [])]
    variables = container.get("env", [])
    container["env"] = [
        one for one in variables if one["name"] not in OUR_VARIABLES and one not in OUR_VALUES
    ]
    for variable in container["env"]:
        if variable["name"] == "KUBERAY_GEN_RAY_START_CMD":
            variable["value"] = plain_start(variable["value"])


def without_tpu_identity(pod):
    """With KubeRay it comes from a webhook, which tests/control_plane/test_webhook.py runs."""
    pod["metadata"]["labels"].pop("replicaIndex", None)
    for field in ("hostname", "subdomain", "affinity"):
        pod["spec"].pop(field, None)
    for container in pod["spec"]["containers"]:
        variables = container.get("env", [])
        container["env"] = [one for one in variables if not one["name"].startswith(("TPU_", "MEGASCALE_"))]


def comparable(item):
    """Without what no two runs share, and in an order where the order means nothing."""
    metadata, spec = item["metadata"], item["spec"]
    labels, annotations = metadata["labels"], metadata.get("annotations", {})
    labels.pop("ray.io/worker-group-replica-name", None)
    for key in list(annotations):
        if key.startswith("heliostat.dev/") or key in (
            "cluster-autoscaler.kubernetes.io/safe-to-evict",
            "karpenter.sh/do-not-disrupt",
            "ray.io/kuberay-version",
            "ray.io/upgrade-strategy-recreate-hash",
        ):
            del annotations[key]
    if item["kind"] == "Pod":
        if "google.com/tpu" in json.dumps([one.get("resources") for one in spec["containers"]]):
            without_tpu_identity(item)
        for container in spec["containers"] + spec.get("initContainers", []):
            without_listed_differences(container)
            container.get("env", []).sort(key=lambda variable: variable["name"])
    else:
        spec["clusterIP"] = spec["clusterIP"] == "None"
        del spec["clusterIPs"]
        spec["ports"] = sorted(
            ({**port, "nodePort": "nodePort" in port} for port in spec.get("ports", [])), key=str
        )
    text = json.dumps(
        {
            "name": metadata.get("generateName", metadata["name"]),
            "labels": labels,
            "annotations": annotations,
            "spec": spec,
        },
        sort_keys=True,
    )
    text = text.replace(metadata["namespace"], "NAMESPACE").replace(
        metadata["ownerReferences"][0]["uid"], "UID"
    )
    return re.sub(r"kube-api-access-\w+", "kube-api-access", text)


def objects_by_cluster(kubectl):
    found = {}
    for item in kubectl.items("pods,services"):
        found.setdefault(item["metadata"]["ownerReferences"][0]["name"], []).append(comparable(item))
    return {
        name: [json.loads(text) for text in sorted(texts, key=lambda text: text[text.index('"labels"') :])]
        for name, texts in found.items()
    }


def diff(expected, actual):
    texts = [json.dumps(objects, indent=1).splitlines() for objects in (expected, actual)]
    return difflib.unified_diff(*texts, "KubeRay", "Heliostat", lineterm="")


def with_condition(kubectl, condition_type):
    """The condition's message, for each cluster that has it."""
    return {
        item["metadata"]["name"]: condition["message"]
        for item in kubectl.items("rayclusters")
        for condition in item.get("status", {}).get("conditions", [])
        if condition["type"] == condition_type
    }


def have_settled(kubectl, names):
    pods = [pod["metadata"]["labels"]["ray.io/cluster"] for pod in kubectl.items("pods")]
    statuses = {item["metadata"]["name"]: item.get("status", {}) for item in kubectl.items("rayclusters")}

    def has_settled(name):
        conditions = {one["type"]: one["status"] for one in statuses[name].get("conditions", [])}
        is_complete = pods.count(name) == 1 + statuses[name].get("desiredWorkerReplicas", 0)
        return conditions and (
            is_complete or "ReplicaFailure" in conditions or conditions.get("RayClusterSuspended") == "True"
        )

    return all(map(has_settled, names))


@pytest.fixture
def plane(tmp_path):
    path_in("KUBERAY_BIN")
    with ControlPlane(tmp_path) as made:
        made.start()
        kuberay.install_crds(made.kubectl)
        yield made


def test_pods_and_services_differ_only_as_listed_and_a_takeover_changes_none(plane, tmp_path):
    theirs, ours = plane.kubectl.in_new_namespace(), plane.kubectl.in_new_namespace()
    files = {}
    for number, (file, metadata, spec) in enumerate(sample_clusters()):
        files[f"s{number}"] = file
        for kubectl in (theirs, ours):
            create(kubectl, f"s{number}", metadata, spec)

    peer = kuberay.start(theirs, tmp_path)
    try:
        with Operators(ours, tmp_path) as start_operator:
            start_operator(variables=["ENABLE_DEFAULT_TOKEN_AUTH=false"])
            until(
                lambda: all("status" in item for item in ours.items("rayclusters")),
                "every cluster to have a status",
            )
            assert with_condition(ours, "SpecRefused") == {}
            compared = files.keys()
            until(lambda: have_settled(ours, compared), "Heliostat")
        until(lambda: have_settled(theirs, compared), "KubeRay")
    finally:
        peer.close()

    assert len(compared) > 50, "KUBERAY_SAMPLES is not the folder of samples"
    expected, actual = objects_by_cluster(theirs), objects_by_cluster(ours)
    differences = [
        f"{files[name]}: {line}" for name in sorted(compared) for line in diff(expected[name], actual[name])
    ]
    assert not differences, "\n".join(differences)
    print(f"{len(compared)} clusters with {sum(map(len, actual.values()))} objects compared")

    # It would only go on trying the Pods that the API server refuses KubeRay too.
    check = helio(
        "install", "--check", "--kubeconfig", theirs.kubeconfig, "--watch-namespace", theirs.namespace
    )
    changes = re.findall(r"^  RayCluster \S+/(\w+): (.*)", check.stdout, re.MULTILINE)
    # The autoscaler's Role is narrowed to its own cluster.
    changes = [(name, text) for name, text in changes if not re.fullmatch(r"update Role .* in rules", text)]
    failing = with_condition(theirs, "ReplicaFailure")
    assert all(name in failing and text.startswith("create a Pod") for name, text in changes), check.stdout
    assert "would be refused" not in check.stdout
    lives = theirs.pod_lives()
    with Operators(theirs, tmp_path) as start_operator:
        start_operator("--enable-leader-election=false")
        until(lambda: with_condition(theirs, "Ready").keys() == files.keys(), "the takeover")
    assert theirs.pod_lives() == lives


def test_what_only_kuberays_crds_accept_can_still_be_reported_on_and_deleted_under_ours(plane, tmp_path):
    kubectl = plane.kubectl.in_new_namespace()
    head = group(resources={"a": "1"}, rayStartParams={"labels": "a=b", "memory": "1", "redis-password": "a"})
    groups = workers(1, minReplicas=3, maxReplicas=2), workers(1, "other", minReplicas=-1)
    manifest = ray_cluster(
        "c", cluster_spec(*groups, head=head, gcsFaultToleranceOptions={"redisAddress": "r"})
    )
    manifest["metadata"]["annotations"] = {"ray.io/gcs-ft-deletion-timeout": "1"}
    manifest["metadata"]["finalizers"] = ["ray.io/gcs-ft-redis-cleanup-finalizer"]
    kubectl.apply(manifest)
    kubectl("apply", "--server-side", "--force-conflicts", "-f", "-", stdin=helio("crds").stdout)
    probe = json.dumps({**manifest, "metadata": {"name": "probe"}})
    until(
        lambda: kubectl.attempt("create", "--dry-run=server", "-f", "-", stdin=probe).returncode, "our rules"
    )

    with Operators(kubectl, tmp_path) as start_operator:
        start_operator()
        assert "more than maxReplicas" in kubectl.wait_for_condition("c", "SpecRefused")["message"]
        kubectl("delete", "raycluster", "c")
