"""What the command line says when something is wrong, against a real API server."""

import signal

from harness.control_plane import ControlPlane
from harness.manifests import cluster_spec, group, ray_cluster, ray_cluster_pool, ray_job, ray_object
from harness.pods import act_as_kubelet, wait_for_pods
from harness.programs import helio
from harness.user import User
from harness.waiting import until


def test_a_quota_that_wants_limits_is_not_called_full(kubectl, start_operator, user):
    kubectl("create", "quota", "limited", "--hard", "limits.cpu=100")
    until(lambda: kubectl.status("quota", "limited"), "the quota")
    start_operator()
    user("create", "cluster", "from-flags")
    wait_for_pods(kubectl, 2)
    unlimited = group({"resources": {"requests": {"cpu": "1"}}})
    kubectl.apply(ray_cluster("c", cluster_spec(head=unlimited)))
    found = until(
        lambda: (one := user.why("c"))["reason"] == "QuotaNeedsAmounts" and one, "the quota to show"
    )
    assert "limits.cpu" in found["cause"]
    assert "Free" not in found["nextStep"]


def test_a_cluster_shows_the_state_that_it_is_in_now(kubectl, start_operator, user):
    def head_is_waiting(reason, state, **more):
        container = {"name": "ray", "image": "", "imageID": "", "ready": False, "restartCount": 1, **more}
        statuses = [{**container, "state": {"waiting": {"reason": reason}}}]
        act_as_kubelet(
            kubectl, head, conditions=[{"type": "Ready", "status": "False"}], containerStatuses=statuses
        )
        until(lambda: user("get", "cluster", "--no-headers").split()[-2] == state, state)

    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(head=group())))
    (head,) = wait_for_pods(kubectl, 1)
    head_is_waiting("ErrImagePull", "ImagePullFailed")
    act_as_kubelet(kubectl, head, containerStatuses=[])
    kubectl.wait_until_ready("c")
    head_is_waiting("CrashLoopBackOff", "CrashLoop", lastState={"terminated": {"exitCode": 1}})


def test_missing_crds_are_named(tmp_path):
    for name in ("plane", "home"):
        (tmp_path / name).mkdir()
    with ControlPlane(tmp_path / "plane") as plane:
        plane.start()
        user = User(plane.kubectl, tmp_path / "home")
        for line in ("get cluster", "why c", "job logs j", "create cluster c", "session c", "delete -y c"):
            said = user.refused(*line.split())
            assert "has no Ray" in said, line
            assert "helio install" in said, line
        plane.kubectl.apply_crds("-", helio("crds", "--group", "ray.io").stdout)
        assert "has no RayClusterPools; helio install adds them" in user.refused("get", "pool")


def test_schedules_and_pools_are_listed_and_deleted(kubectl, user):
    kubectl.apply(ray_cluster_pool("p", 2, cluster_spec()))
    kubectl.apply(
        ray_object("RayCronJob", "n", {"schedule": "@daily", "jobTemplate": ray_job("", "true")["spec"]})
    )
    assert user("get", "pool", "--no-headers").split()[:2] == ["p", "0/2"]
    assert user("get", "cronjob", "--no-headers").split()[:2] == ["n", "@daily"]
    assert (
        user("delete", "-y", "rayclusterpool/p", "cronjob/n")
        == "Deleted rayclusterpool p\nDeleted raycronjob n\n"
    )


def test_an_edit_of_a_finished_job_is_said_not_to_run(kubectl, start_operator, user):
    start_operator()
    kubectl.apply(ray_job("j", "python old.py"))
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Initializing")
    wait_for_pods(kubectl, 1)
    ended = {"status": {"jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED"}}
    kubectl.patch("rayjob", "j", ended, "--subresource", "status")
    kubectl.apply(ray_job("j", "python new.py"))
    assert "runs only once" in kubectl.wait_for_event("NotRunAgain")
    row = user("job", "list", "-o", "wide", "--no-headers")
    assert ("edited since" in row, "old.py" in row, "new.py" in row) == (True, True, False)
    assert "runs only once" in user.why("j")["cause"]


def test_a_session_gives_ray_client_its_own_scheme(kubectl, user):
    kubectl.apply(ray_cluster("c", cluster_spec()))
    user.start("session", "c").wait_for("Ray Interactive Client: ray://localhost:")


def test_a_saved_job_can_be_submitted_again(kubectl, user):
    kubectl.apply(ray_job("j", "true", submissionMode="InteractiveMode", jobId="raysubmit_used"))
    saved = user.write("saved.yaml", kubectl("get", "rayjob", "j", "-o", "yaml"))
    again = user.start(
        "job", "submit", "-f", saved, "--name", "k", "--working-dir", user.write("a/b", "").parent
    )
    again.wait_for("Submitted RayJob k.")
    assert kubectl.get("rayjob", "k")["spec"]["jobId"] != "raysubmit_used"


def test_a_job_whose_client_is_killed_in_a_queue_ends_and_can_be_run_again(kubectl, start_operator, user):
    def limit():
        return kubectl.get("rayjob", "j")["metadata"]["annotations"]["heliostat.dev/submit-within"]

    start_operator()
    line = ["job", "submit", "--name", "j", "--working-dir", user.write("a/b", "").parent, "--", "true"]
    waiting = user.start(*line)
    wait_for_pods(kubectl, 2)
    until(lambda: limit().startswith("3m"), "the client to ask for more time")
    waiting.send(signal.SIGKILL)
    kubectl("annotate", "--overwrite", "rayjob", "j", "heliostat.dev/submit-within=1s")
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed", reason="Abandoned")
    until(lambda: not kubectl.names("rayclusters"), "its cluster to go")
    assert user.why("j")["outlook"] == "failed"
    user.start(*line).wait_for("Submitted RayJob j.")
    until(lambda: kubectl.names("rayclusters"), "a new cluster")
