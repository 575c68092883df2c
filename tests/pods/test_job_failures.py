import ctypes
import json
import os
import socket
from contextlib import suppress

import psutil
import pytest

from harness.manifests import (
    cluster_spec,
    counted_job,
    group,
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
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    path = f"/api/v1/namespaces/{kubectl.namespace}/pods/{name}/eviction"
    kubectl("create", "--raw", path, "-f", "-", stdin=json.dumps(eviction))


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
