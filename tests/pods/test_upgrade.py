"""From the last release to this build, with everything running."""

import pytest

from harness.manifests import (
    KUBERAYS_RAY_VERSION,
    cluster_spec,
    counted_job,
    greeter,
    group,
    on_ray,
    ray_cluster,
    ray_cluster_pool,
    ray_job,
    workers,
)
from harness.programs import LAST_RELEASE, helio
from harness.ray import pod_of_actor, start_actor
from harness.waiting import until

# The last release ran neither in a restricted namespace nor on the newest Ray.
pytestmark = [pytest.mark.long, pytest.mark.unrestricted]


def test_no_pod_restarts_and_everything_goes_on(kubectl, start_operator, start_callers, tmp_path):
    kubectl.adaptations.append(lambda manifest: on_ray(KUBERAYS_RAY_VERSION, manifest))
    kubectl.apply_crds("-", helio("crds", program=LAST_RELEASE).stdout)
    old = start_operator(program=LAST_RELEASE)
    # One at a time: heads that start together on two cores miss Ray's own deadlines.
    rolled = cluster_spec(workers(1), head=group(rayStartParams={"num-cpus": "0"}))
    kubectl.apply(ray_cluster("c", rolled, update_strategy="RollingUpdate", replace_head="true"))
    kubectl.wait_until_ready("c")
    worker = start_actor(kubectl, "witness")
    recreated = cluster_spec(authOptions={"mode": "token"}, upgradeStrategy={"type": "Recreate"})
    del recreated["workerGroupSpecs"]
    kubectl.apply(ray_cluster("token", recreated))
    kubectl.wait_until_ready("token")
    kubectl.apply(counted_job("j", tmp_path, "K8sJobMode"))
    kubectl.wait_for_status("rayjob", "j", jobStatus="RUNNING")
    kubectl.apply(greeter("s", "Hello"))
    kubectl.wait_until_ready("s", "rayservice")
    kubectl.apply(ray_cluster_pool("warm", 1, cluster_spec(), refillDelaySeconds=3600))
    kubectl.wait_until_ready("warm", "rayclusterpool")
    (spare,) = kubectl.names("rayclusters", "heliostat.dev/pool")
    lives, clusters, callers = kubectl.pod_lives(""), kubectl.names("rayclusters"), start_callers()

    kubectl.install_crds()
    old.kill()
    start_operator()
    for cluster in clusters:
        kubectl.wait_for_condition(cluster, "TokenRequired", status=str(cluster == "token"))
        assert kubectl.condition(cluster, "UpToDate")["status"] == "True"
    kubectl.apply(greeter("s", "Hej"))
    callers.expect("Hej")
    assert (kubectl.pod_lives(""), kubectl.names("rayclusters")) == (lives, clusters)

    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=2)
    assert pod_of_actor(kubectl, "witness") == worker
    kubectl.apply(ray_job("claims", "true", submissionMode="HTTPMode"))
    kubectl.wait_for_status("rayjob", "claims", jobDeploymentStatus="Complete", rayClusterName=spare)
    kubectl.apply(ray_job("selects", "true", clusterSelector={"ray.io/cluster": "token"}))
    kubectl.wait_for_status("rayjob", "selects", jobDeploymentStatus="Complete")
    assert lives < kubectl.pod_lives("")

    (tmp_path / "finish").touch()
    cluster = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")["rayClusterName"]
    until(lambda: cluster not in kubectl.names("rayclusters"), "the job's cluster to go")
    assert (tmp_path / "j").read_text() == "ran\n"
    assert callers.failures() == []
