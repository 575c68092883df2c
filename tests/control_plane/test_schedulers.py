"""Against the real CRDs of the schedulers' PodGroups, which VOLCANO_CRDS and SCHEDULER_PLUGINS_CRDS name."""

import pytest

from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.pods import wait_for_pods
from harness.programs import helio, path_in
from harness.waiting import until

VOLCANO = "podgroups.scheduling.volcano.sh"
PLUGINS = "podgroups.scheduling.x-k8s.io"


@pytest.fixture
def start_with(kubectl, control_plane, start_operator):
    def start(scheduler, crds):
        kubectl.apply_crds(path_in(crds))
        manifests = helio("install", "--skip-crds", "--batch-scheduler", scheduler).stdout
        control_plane.kubectl("apply", "-f", "-", stdin=manifests)
        start_operator(f"--batch-scheduler={scheduler}")

    return start


def wait_for_size(kubectl, kind, members, cpus):
    def matching():
        groups = [one["spec"] for one in kubectl.items(kind)]
        return [(one.get("minMember", 0), one["minResources"].get("cpu")) for one in groups] == [
            (members, cpus)
        ]

    until(matching, f"a PodGroup of {members} with {cpus} CPUs")
    return kubectl.items(kind)[0]


def test_volcanos_group_comes_before_a_jobs_pods_and_shrinks_when_it_ends(kubectl, start_with):
    start_with("volcano", "VOLCANO_CRDS")
    job = ray_job("j", "true", cluster_spec(workers(2)), shutdownAfterJobFinishes=True)
    labels = {"volcano.sh/queue-name": "q", "volcano.sh/network-topology-mode": "soft"}
    job["metadata"]["labels"] = {**labels, "volcano.sh/network-topology-highest-tier-allowed": "2"}
    kubectl.apply(job)
    wait_for_pods(kubectl, 3)
    group = wait_for_size(kubectl, VOLCANO, 3, "3500m")
    assert group["spec"]["queue"] == "q"
    assert group["spec"]["networkTopology"] == {"mode": "soft", "highestTierAllowed": 2}
    for pod in kubectl.items("pods"):
        assert pod["metadata"]["annotations"]["scheduling.k8s.io/group-name"] == group["metadata"]["name"]
        assert int(pod["metadata"]["resourceVersion"]) > int(group["metadata"]["resourceVersion"])

    kubectl.patch("rayjob", "j", {"spec": {"activeDeadlineSeconds": 1}})
    wait_for_size(kubectl, VOLCANO, 0, None)


@pytest.mark.parametrize(
    ("scheduler", "crds", "kind"),
    [("volcano", "VOLCANO_CRDS", VOLCANO), ("scheduler-plugins", "SCHEDULER_PLUGINS_CRDS", PLUGINS)],
)
def test_a_clusters_group_follows_its_size(kubectl, start_with, scheduler, crds, kind):
    start_with(scheduler, crds)
    cluster = ray_cluster("c", cluster_spec(workers(1, numOfHosts=2)))
    cluster["metadata"]["labels"] = {"ray.io/gang-scheduling-enabled": "true"}
    kubectl.apply(cluster)
    wait_for_size(kubectl, kind, 3, "3")
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    wait_for_size(kubectl, kind, 5, "5")
    kubectl.patch("raycluster", "c", {"spec": {"suspend": True}})
    wait_for_size(kubectl, kind, 0, None)
