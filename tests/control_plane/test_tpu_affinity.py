"""The real scheduler, on node pools that are only objects."""

import pytest

from harness.control_plane import ControlPlane
from harness.manifests import cluster_spec, group, ray_cluster
from harness.operator_processes import Operators
from harness.tpu import selectors, slices, wait_for_slices
from harness.waiting import until

POOL = "cloud.google.com/gke-nodepool"


@pytest.fixture
def control_plane(tmp_path):
    """Its own, since other tests leave Pods that a scheduler would take up."""
    with ControlPlane(tmp_path) as plane:
        plane.start()
        plane.kubectl.install_crds()
        yield plane


@pytest.fixture
def start_operator(kubectl, tmp_path):
    with Operators(kubectl, tmp_path) as operators:
        yield operators


@pytest.fixture
def pools(control_plane):
    """Five, each with room for two slices."""
    kubectl = control_plane.kubectl
    for pool in "abcde":
        for number in range(4):
            name, room = (
                f"{pool}-{number}",
                {"cpu": "8", "memory": "64Gi", "pods": "10", "google.com/tpu": "4"},
            )
            metadata = {"name": name, "labels": {POOL: pool, **selectors()}}
            kubectl.apply(
                {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"allocatable": room}}
            )
    kubectl("taint", "nodes", "--all", "node.kubernetes.io/not-ready-")
    control_plane.spawn(
        "kube-scheduler", f"--kubeconfig={kubectl.kubeconfig}", "--leader-elect=false", "--secure-port=0"
    )


@pytest.mark.usefixtures("pools")
def test_the_scheduler_gives_each_slice_a_pool_of_its_own_among_those_that_the_user_allows(
    kubectl, start_operator
):
    other, last = kubectl.in_new_namespace(), kubectl.in_new_namespace()
    start_operator(f"--watch-namespace={kubectl.namespace},{other.namespace},{last.namespace}")
    not_a = {
        "nodeSelectorTerms": [{"matchExpressions": [{"key": POOL, "operator": "NotIn", "values": ["a"]}]}]
    }
    pod = {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": not_a}}}
    head = group(pod={"nodeSelector": {POOL: "a"}})

    def pools_of(inside, cluster):
        """By slice, once the scheduler has had its say on each Pod. Empty for no pool."""
        pods = inside.items("pods", f"ray.io/cluster={cluster},ray.io/group=tpu")
        found = {}
        for one in pods:
            found.setdefault(one["metadata"]["labels"]["replicaIndex"], []).append(
                one["spec"].get("nodeName", "")[:1]
            )
        return all(one["status"].get("conditions") for one in pods) and sorted(map("".join, found.values()))

    def place(inside, cluster, count):
        inside.apply(ray_cluster(cluster, cluster_spec(slices(count, pod=pod), head=head)))
        wait_for_slices(inside, count, 2, cluster)
        return until(lambda: pools_of(inside, cluster), "the scheduler")

    taken = place(kubectl, "c", 2) + place(kubectl, "d", 1) + place(other, "c", 1)
    assert sorted(taken) == ["bb", "cc", "dd", "ee"]
    # Every pool has two free nodes, and a namesake's slice or another cluster's on the rest.
    assert place(last, "c", 1) == [""]
