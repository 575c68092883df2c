"""Real Ray and its real autoscaler, on a node that only claims to have TPUs."""

import json
import subprocess

import pytest

from harness.manifests import cluster_spec, group, ray_cluster
from harness.programs import HELM, ROOT
from harness.ray import HEAD, in_head
from harness.tpu import selectors, slices, slices_of, wait_for_slices
from harness.waiting import until

pytestmark = pytest.mark.long
# One node cannot satisfy the slices' affinity, so they bypass the scheduler.
BOUND = {"nodeName": "testbed"}


@pytest.fixture(autouse=True)
def _tpu_node(cluster):
    cluster.patch("node", "testbed", {"metadata": {"labels": selectors()}})
    cluster.patch(
        "node", "testbed", {"status": {"capacity": {"google.com/tpu": "64"}}}, "--subresource=status"
    )
    until(lambda: "google.com/tpu" in cluster.status("node", "testbed")["allocatable"], "the kubelet")


def start_autoscaled(kubectl, tpus, version="v2"):
    options = {"version": version, "idleTimeoutSeconds": 10}
    head = group(rayStartParams={"num-cpus": "0"})
    kubectl.apply(
        ray_cluster(
            "c", cluster_spec(tpus, head=head, enableInTreeAutoscaling=True, autoscalerOptions=options)
        )
    )
    kubectl.wait_until_ready("c")


def demand(kubectl, name, hosts):
    in_head(
        kubectl, f"ray.util.placement_group([{{'TPU': 4}}] * {hosts}, name='{name}', lifetime='detached')"
    )


def release(kubectl, name):
    in_head(kubectl, f"ray.util.remove_placement_group(ray.util.get_placement_group('{name}'))")


def wait_until_met(kubectl, name):
    assert in_head(kubectl, f"print(ray.util.get_placement_group('{name}').wait(240))") == "True"


def replicas(kubectl):
    return kubectl.get("raycluster", "c")["spec"]["workerGroupSpecs"][0]["replicas"]


def check_names_and_labels(kubectl):
    pods = {pod["spec"]["hostname"]: pod for pod in kubectl.items("pods", "ray.io/group=tpu")}
    addresses = {host: pod["status"]["podIP"] for host, pod in pods.items()}
    resolve = (
        "import os, socket; print(*map(socket.gethostbyname, os.environ['TPU_WORKER_HOSTNAMES'].split(',')))"
    )
    for host, pod in pods.items():
        found = kubectl("exec", pod["metadata"]["name"], "-c", "ray", "--", "python", "-c", resolve).split()
        assert found == [addresses[host[:-1] + peer] for peer in "01"]

    nodes = json.loads(
        in_head(kubectl, "import json; print(json.dumps([n for n in ray.nodes() if n['Alive']]))")
    )
    assert addresses == {
        f"{node['Labels']['ray.io/tpu-slice-name']}-{node['Labels']['ray.io/tpu-worker-id']}": node[
            "NodeManagerAddress"
        ]
        for node in nodes
        if "TPU" in node["Resources"]
    }
    assert sum("TPU-v4-16-head" in node["Resources"] for node in nodes) == len(pods) / 2


def test_rays_autoscaler_goes_from_no_slice_to_one_to_two_and_back(kubectl, install_operator):
    install_operator()
    start_autoscaled(kubectl, slices(0, pod=BOUND, maxReplicas=5))
    demand(kubectl, "first", 2)
    wait_until_met(kubectl, "first")
    first, lives = wait_for_slices(kubectl, 1, 2), kubectl.pod_lives()
    assert replicas(kubectl) == 1

    demand(kubectl, "second", 2)
    wait_until_met(kubectl, "second")
    both = wait_for_slices(kubectl, 2, 2)
    assert replicas(kubectl) == 2
    assert lives < kubectl.pod_lives()
    check_names_and_labels(kubectl)

    lives = kubectl.pod_lives("replicaIndex=tpu-1")
    release(kubectl, "first")
    assert wait_for_slices(kubectl, 1, 2, without=first["tpu-0"].values()) == {"tpu-1": both["tpu-1"]}
    assert (replicas(kubectl), kubectl.pod_lives("ray.io/group=tpu")) == (1, lives)
    release(kubectl, "second")
    until(lambda: not slices_of(kubectl, 2), "the last slice to go")
    assert replicas(kubectl) == 0


def test_a_slice_of_more_than_ten_hosts_is_added_too(kubectl, install_operator):
    install_operator()
    start_autoscaled(kubectl, slices(0, topology="4x4x4", hosts=16, maxReplicas=5))
    demand(kubectl, "large", 16)
    wait_for_slices(kubectl, 1, 16)
    assert replicas(kubectl) == 1


def test_demand_for_part_of_a_slice_adds_none_as_the_status_says(kubectl, install_operator):
    install_operator()
    start_autoscaled(kubectl, slices(0, maxReplicas=5))
    demand(kubectl, "part", 1)
    log = ["logs", "-l", HEAD, "-c", "autoscaler", "--tail=-1"]
    # Two rounds after it has decided to add a node.
    until(
        lambda: kubectl(*log).partition("Adding 1 node")[2].count("Fetched pod data") >= 2, "the autoscaler"
    )
    assert replicas(kubectl) == 0
    assert "one TPU bundle for each host" in kubectl.condition("c", "SliceAutoscaling")["message"]


def test_autoscaler_v1_adds_a_slice_for_each_host_as_the_status_says(kubectl, install_operator):
    install_operator()
    start_autoscaled(kubectl, slices(0, maxReplicas=5), "v1")
    kubectl.wait_for_condition("c", "SliceAutoscaling", status="False", reason="AutoscalerV1")
    demand(kubectl, "one-slice", 2)
    assert until(lambda: replicas(kubectl), "the autoscaler") == 2


def test_the_charts_webhook_makes_its_own_certificate_and_an_outage_holds_up_only_tpu_pods(kubectl, home):
    helm = [*home.prefix, HELM, "-n", home.namespace]
    values = ["--skip-crds", "--set=operatorEnabled=false,tpuWebhook.enabled=true", "--wait"]

    def trial(template):
        labels = {"ray.io/cluster": "c", "ray.io/group": "tpu", "ray.io/node-type": "worker"}
        pod = {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": "p", "labels": labels},
            **template["template"],
        }
        return kubectl.attempt("create", "--dry-run=server", "-o", "json", "-f", "-", stdin=json.dumps(pod))

    subprocess.run([*helm, "install", "heliostat", ROOT / "charts/heliostat", *values], check=True)
    try:
        assert home.names("deployments") == {"heliostat-webhook"}
        until(lambda: "tpu-0-1.c-headless" in trial(slices(1)).stdout, "an admission")
        home("scale", "deployment", "heliostat-webhook", "--replicas=0")
        until(lambda: "failed calling webhook" in trial(slices(1)).stderr, "the outage")
        assert trial(group()).returncode == 0
    finally:
        subprocess.run([*helm, "uninstall", "heliostat"], check=True)
