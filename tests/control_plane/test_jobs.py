import re
import select
import socket
import time
from contextlib import ExitStack

from harness.manifests import cluster_spec, group, ray_cluster, ray_job, ray_object, with_options
from harness.pods import act_as_kubelet, wait_for_pods
from harness.waiting import until


def cron_job(schedule, **fields):
    return ray_object(
        "RayCronJob", "cron", {"schedule": schedule, "jobTemplate": ray_job("", "true")["spec"], **fields}
    )


def test_a_cron_job_serves_one_tick_after_an_outage(kubectl, start_operator):
    # Half a day from now, so that no tick comes while the test runs.
    hour = (time.gmtime().tm_hour + 9 + 12) % 24
    kubectl.apply(with_options(cron_job(f"0 {hour} * * *", timeZone="Asia/Tokyo"), retry_delay="1m"))
    in_utc = f"T{(hour - 9) % 24:02}:00:00Z"
    served = {"status": {"lastScheduleTime": f"2020-01-01{in_utc}"}}
    kubectl.patch("raycronjob", "cron", served, "--subresource=status")
    start_operator()

    assert f"Skipped the ticks from 2020-01-02{in_utc}" in kubectl.wait_for_event("MissedSchedule")
    (job,) = kubectl.items("rayjobs", "ray.io/cronjob-name=cron")
    tick = kubectl.status("raycronjob", "cron")["lastScheduleTime"]
    assert tick.endswith(in_utc)
    records = ("heliostat.dev/entrypoint", "heliostat.dev/work-hash")
    assert {key: value for key, value in job["metadata"]["annotations"].items() if key not in records} == {
        "ray.io/cronjob-scheduled-timestamp": tick,
        "heliostat.dev/retry-delay": "1m",
    }
    wait_for_pods(kubectl, 1)


def test_the_operator_runs_without_a_crd_and_takes_it_up_when_it_comes(kubectl, start_operator):
    kubectl("delete", "crd", "raycronjobs.ray.io")
    try:
        start_operator()
        kubectl.apply(ray_cluster("c", cluster_spec()))
        wait_for_pods(kubectl, 1)
    finally:
        kubectl.install_crds()
    kubectl.apply(cron_job("soon"))
    assert "spec.schedule" in kubectl.wait_for_event("InvalidRayCronJobSpec")


class SilentHead:
    """Takes requests, and answers none."""

    def __init__(self, stack):
        self.stack, self.waiting = stack, {}
        self.server = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=1000))

    def jobs_waiting_for(self, pattern):
        while ready := select.select([self.server, *self.waiting], [], [], 0)[0]:
            for one in ready:
                if one is self.server:
                    self.waiting[self.stack.enter_context(one.accept()[0])] = b""
                elif text := one.recv(4096):
                    self.waiting[one] += text
                else:
                    del self.waiting[one]
                    one.close()
        return sum(bool(re.match(pattern, text)) for text in self.waiting.values())


def test_a_hundred_jobs_whose_heads_do_not_answer_hold_no_worker(kubectl, start_operator):
    workers = 8
    with ExitStack() as stack:
        head = SilentHead(stack)
        start_operator()
        params = {"dashboard-port": str(head.server.getsockname()[1])}
        kubectl.apply(ray_cluster("c", cluster_spec(head=group(rayStartParams=params))))
        (pod,) = wait_for_pods(kubectl, 1)
        act_as_kubelet(kubectl, pod, podIP="127.0.0.1")
        fields = {"submissionMode": "HTTPMode", "clusterSelector": {"ray.io/cluster": "c"}}
        jobs = [ray_job(f"j{i}", "true", **fields) for i in range(100)]
        kubectl.apply({"apiVersion": "v1", "kind": "List", "items": jobs})

        # More are waiting at once than there are workers, so it is not workers that wait.
        until(lambda: head.jobs_waiting_for(rb"GET /api/jobs/") > 4 * workers, "the jobs to be asked about")
        kubectl.apply(ray_cluster("other", cluster_spec()))
        wait_for_pods(kubectl, 2)
        until(
            lambda: all("dashboardURL" in one.get("status", {}) for one in kubectl.items("rayjobs")),
            "all to run",
        )
        kubectl("delete", "--raw", f"/apis/ray.io/v1/namespaces/{kubectl.namespace}/rayjobs")
        until(lambda: head.jobs_waiting_for(rb"POST \S+/stop") > 2 * workers, "the jobs to be stopped")
        until(lambda: not kubectl.names("rayjobs"), "the jobs to go")
