import ctypes
import os
import socket
from contextlib import suppress

import psutil
import pytest

from harness.manifests import (
    RESTRICTED,
    cluster_spec,
    counted_job,
    group,
    ray_cluster,
    ray_job,
    sharing,
    with_options,
    with_shared,
    workers,
)
from harness.ray import HEAD, own_output
from harness.waiting import until

pytestmark = pytest.mark.long


def evict_head(kubectl):
    (name,) = kubectl.names("pods", HEAD)
    kubectl.evict(name)


def test_a_job_whose_head_is_evicted_fails_and_says_so_after_its_cluster_is_gone(
    kubectl, install_operator, tmp_path
):
    install_operator()
    kubectl.apply(counted_job("j", tmp_path, "HTTPMode", backoffLimit=0))
    kubectl.wait_for_status("rayjob", "j", jobStatus="RUNNING")
    until((tmp_path / "j").exists, "the job to start")
    evict_head(kubectl)

    until(lambda: not kubectl.names("rayclusters,pods"), "the cluster to go")
    status = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed", failed=1)
    assert "died: EvictionByEvictionAPI" in status["message"]
    assert (tmp_path / "j").read_text() == "ran\n"


@pytest.mark.usefixtures("either_crds")
def test_an_evicted_attempt_is_forgiven_and_its_successor_waits_for_its_slowest_pod(
    kubectl, install_operator, tmp_path
):
    install_operator()
    lingering = {
        "preStop": {"exec": {"command": ["bash", "-c", "until [ -e /shared/go ]; do sleep 0.2; done"]}}
    }
    slow = with_shared(tmp_path, lifecycle=lingering)
    slow["pod"]["terminationGracePeriodSeconds"] = 600
    job = counted_job("j", tmp_path, "K8sJobMode")
    job["spec"]["rayClusterSpec"]["workerGroupSpecs"] = [workers(1, **slow)]
    kubectl.apply(with_options(job, disruption_retries="1", retry_delay="0s"))
    first = kubectl.wait_for_status("rayjob", "j", jobStatus="RUNNING")["rayClusterName"]
    until((tmp_path / "j").exists, "the job to start")
    evict_head(kubectl)

    until(
        lambda: not kubectl.names("pods", HEAD) | kubectl.names("rayclusters,jobs"),
        "all but the worker to go",
    )
    status = kubectl.status("rayjob", "j")
    assert (status["jobDeploymentStatus"], status["reason"], status["rayClusterName"]) == (
        "Retrying",
        "Disrupted",
        first,
    )
    (tmp_path / "go").touch()
    (tmp_path / "finish").touch()
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete", failed=0)
    assert (tmp_path / "j").read_text() == "ran\nran\n"


def test_a_job_whose_head_restarts_fails_and_is_cleaned_up_though_its_submitter_succeeds(
    kubectl, install_operator, tmp_path
):
    install_operator()
    job = counted_job("j", tmp_path, "K8sJobMode")
    job["spec"].update(ttlSecondsAfterFinished=3600)
    kubectl.apply(job)
    until((tmp_path / "j").exists, "the job to start")
    kubectl("exec", *kubectl.names("pods", HEAD), "--", "pkill", "-9", "gcs_server")

    kubectl.wait_for_status("job", "j", succeeded=1)
    status = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed", reason="AppFailed")
    assert "container ray exited with code" in status["message"]
    kubectl.patch("rayjob", "j", {"spec": {"ttlSecondsAfterFinished": 0}})
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")
    assert (tmp_path / "j").read_text() == "ran\n"


def test_a_job_that_runs_out_of_time_keeps_the_end_of_its_log(kubectl, install_operator, tmp_path):
    install_operator()
    entrypoint = "seq 500; touch /shared/counted; sleep 9999"
    kubectl.apply(ray_job("j", entrypoint, sharing(tmp_path), submissionMode="HTTPMode"))
    kubectl.wait_for_status("rayjob", "j", jobStatus="RUNNING")
    until((tmp_path / "counted").exists, "the job to count")
    kubectl.patch("rayjob", "j", {"spec": {"activeDeadlineSeconds": 1}})
    message = kubectl.wait_for_status("rayjob", "j", reason="DeadlineExceeded")["message"]
    assert own_output(message).rstrip().endswith("499\n500")


def cut_connections(process):
    """Returns how many it had."""
    pidfd_getfd, handle, count = 438, os.pidfd_open(process.pid), 0
    for entry in os.scandir(f"/proc/{process.pid}/fd"):
        with (
            suppress(OSError),
            socket.socket(fileno=ctypes.CDLL(None).syscall(pidfd_getfd, handle, int(entry.name), 0)) as one,
        ):
            if one.family == socket.AF_INET:
                one.shutdown(socket.SHUT_RDWR)
                count += 1
    os.close(handle)
    return count


def test_a_sidecar_resumes_its_log_and_needs_no_worker_for_the_job_to_complete(
    kubectl, install_operator, tmp_path
):
    install_operator()
    entrypoint = "echo before; until [ -e /shared/finish ]; do sleep 0.2; done; echo after"
    nowhere = workers(1, pod={"nodeSelector": {"no": "such-node"}})
    spec = cluster_spec(nowhere, head=group(**with_shared(tmp_path)))
    kubectl.apply(ray_job("j", entrypoint, spec, submissionMode="SidecarMode", jobId=kubectl.namespace))
    (head,) = until(lambda: kubectl.names("pods", HEAD), "the head")

    def log():
        return kubectl.attempt("logs", head, "-c", "ray-job-submitter").stdout.splitlines()

    until(lambda: "before" in log(), "the job to start")
    assert "Unschedulable" in kubectl.status("rayjob", "j")["message"]
    marker = f'"submission_id":"{kubectl.namespace}"'
    (sidecar,) = (
        one for one in psutil.process_iter(["cmdline"]) if marker in "".join(one.info["cmdline"] or [])
    )
    assert cut_connections(sidecar) > 0
    (tmp_path / "finish").touch()

    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete", jobStatus="SUCCEEDED")
    assert [line for line in log() if line in ("before", "after")] == ["before", "after"]


def test_a_job_outlives_any_number_of_evictions_of_its_submitter(kubectl, install_operator, tmp_path):
    install_operator()
    kubectl.apply(counted_job("j", tmp_path, "K8sJobMode"))
    until((tmp_path / "j").exists, "the job to start")
    evicted = set()
    for _ in range(3):
        (submitter,) = until(lambda: kubectl.names("pods", "job-name=j") - evicted, "a submitter")
        kubectl.evict(submitter)
        evicted.add(submitter)
    until(lambda: kubectl.names("pods", "job-name=j") - evicted, "a fourth submitter")
    (tmp_path / "finish").touch()
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete", failed=0)
    assert (tmp_path / "j").read_text() == "ran\n"


def submitter_with(**container):
    container = {"name": "s", "image": "absent:1", "imagePullPolicy": "Never", **container}
    return {"spec": {"containers": [container], "restartPolicy": "Never"}}


@pytest.mark.parametrize(
    ("container", "cause"),
    [({"securityContext": RESTRICTED}, "cannot pull absent:1"), ({}, "violates PodSecurity")],
)
def test_a_submitter_that_cannot_start_says_why_and_holds_nothing_up(
    kubectl, install_operator, container, cause
):
    install_operator()
    kubectl.apply(ray_cluster("c", cluster_spec()))
    kubectl.wait_until_ready("c")
    own_command = submitter_with(command=["true"], **container)
    selector = {"ray.io/cluster": "c"}
    kubectl.apply(ray_job("late", "true", clusterSelector=selector, submitterPodTemplate=own_command))
    until(lambda: cause in kubectl.status("rayjob", "late").get("message", ""), "the cause")
    kubectl.patch("rayjob", "late", {"spec": {"preRunningDeadlineSeconds": 1}})
    assert cause in kubectl.wait_for_status("rayjob", "late", reason="PreRunningDeadlineExceeded")["message"]

    kubectl.apply(
        ray_job(
            "j", "echo done", submitterPodTemplate=submitter_with(**container), shutdownAfterJobFinishes=True
        )
    )
    status = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    assert "reason" not in status
    assert "done" in own_output(status["message"]).splitlines()
    until(lambda: kubectl.names("rayclusters,jobs") == {"c"}, "its cluster and both submitters to go")


def test_a_job_past_its_deadline_is_stopped_on_the_cluster_that_it_selected(
    kubectl, install_operator, tmp_path
):
    install_operator()
    kubectl.apply(ray_cluster("c", sharing(tmp_path)))
    entrypoint = "trap 'touch /shared/stopped; exit' TERM; touch /shared/started; while :; do sleep 0.2; done"
    kubectl.apply(ray_job("j", entrypoint, clusterSelector={"ray.io/cluster": "c"}))
    until((tmp_path / "started").exists, "the job to start")
    kubectl.patch("rayjob", "j", {"spec": {"activeDeadlineSeconds": 1}})
    kubectl.wait_for_status("rayjob", "j", reason="DeadlineExceeded", jobStatus="STOPPED")
    assert (tmp_path / "stopped").exists()


def test_a_finished_job_whose_head_is_evicted_gets_no_other_and_gives_up_its_workers(
    kubectl, install_operator
):
    install_operator()
    kubectl.apply(ray_job("j", "true", cluster_spec(workers(1)), submissionMode="HTTPMode"))
    cluster = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")["rayClusterName"]
    evict_head(kubectl)
    kubectl.wait_for_condition(cluster, "Ready", reason="HeadLost")
    until(lambda: not kubectl.names("pods"), "the worker to go")
