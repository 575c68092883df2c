"""idleTerminationOptions and labelRefs, which Ray itself acts on."""

import pytest

from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.ray import in_head
from harness.waiting import until

pytestmark = pytest.mark.long


def idle(name, policy):
    options = {"timeoutSeconds": 20, "policy": policy}
    spec = cluster_spec(
        enableInTreeAutoscaling=True, autoscalerOptions={"version": "v2"}, idleTerminationOptions=options
    )
    return ray_cluster(name, spec)


def test_the_autoscaler_suspends_one_idle_cluster_and_deletes_another(kubectl, install_operator, user):
    install_operator()
    kubectl.apply(idle("c", "Suspend"))
    kubectl.apply(idle("doomed", "Delete"))
    kubectl.wait_for_condition("c", "RayClusterSuspended", status="True", reason="RayClusterIdleSuspended")
    kubectl.wait_for_event("DeletedIdleRayCluster")
    until(lambda: kubectl.names("rayclusters") == {"c"} and not kubectl.names("pods"), "the other to go")
    assert "because it was idle" in user.attempt("why", "c").stdout

    kubectl.apply(ray_job("j", "true", clusterSelector={"ray.io/cluster": "c"}, submissionMode="HTTPMode"))
    kubectl.wait_for_status("rayjob", "j", jobStatus="SUCCEEDED")
    kubectl.wait_for_condition("c", "RayClusterSuspended", status="True")
    assert user("resume", "c").strip() == "Resumed raycluster c"
    kubectl.wait_until_ready("c")


def test_a_worker_gets_the_labels_of_its_node(kubectl, start_operator):
    start_operator("--allowed-node-labels=kubernetes.io/hostname,absent")
    refs = [
        {"valueFrom": {"nodeRef": {"fieldPath": f"metadata.labels['{key}']"}}}
        for key in ("kubernetes.io/hostname", "absent")
    ]
    refs[0]["name"] = "machine"
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1, labelRefs=refs, labels={"team": "a"}))))
    kubectl.wait_until_ready("c")
    labels = "[(n['Labels'].get('machine'), n['Labels'].get('team')) for n in ray.nodes()]"
    assert "('testbed', 'a')" in in_head(kubectl, f"print({labels})")
    assert "has no label absent" in kubectl.wait_for_event("NodeLabelMissing")
