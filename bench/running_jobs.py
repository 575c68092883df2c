"""What it costs to follow 1,000 jobs.

One stand-in on loopback answers for all their dashboards. KubeRay dials Services by name, so cannot reach it.
"""

import time

from api import JOBS, Watch
from arena import Arena
from dashboard import Dashboard
from harness.manifests import cluster_spec, group, ray_job
from operators import OURS
from results import Results

COUNT = 1000
# Until the polls have slowed to their steady pace.
SETTLING_SECONDS = 70
MEASURED_SECONDS = 20


def seconds_to_notice_the_end(dashboard: Dashboard, jobs: Watch, name: str) -> float:
    start, dashboard.statuses[name] = time.monotonic(), "SUCCEEDED"
    return jobs.until(lambda found: found[name] == "SUCCEEDED") - start


def running_jobs(results: Results, _runs: int) -> None:
    dashboard = Dashboard()
    spec = cluster_spec(head=group(rayStartParams={"dashboard-port": str(dashboard.port)}))
    names = [f"j{number}" for number in range(COUNT)]
    with Arena(OURS) as arena:
        arena.watch_pods(run_them=True)
        jobs = arena.watch(JOBS, lambda job: job.get("status", {}).get("jobStatus"))
        arena.api.create_all(
            ray_job(name, "true", spec, submissionMode="HTTPMode", jobId=name) for name in names
        )
        jobs.until(lambda found: list(found.values()).count("RUNNING") == COUNT)
        time.sleep(SETTLING_SECONDS)
        before = arena.operator.cpu_seconds()
        time.sleep(MEASURED_SECONDS)
        results.add(
            "1,000 running jobs: CPU, % of a core",
            OURS,
            (arena.operator.cpu_seconds() - before) * 100 / MEASURED_SECONDS,
        )
        results.add("1,000 running jobs: peak memory, MiB", OURS, arena.operator.mebibytes())
        for name in names[:: COUNT // 9]:
            seconds = seconds_to_notice_the_end(dashboard, jobs, name)
            results.add("A long job: from its end to its status, s", OURS, seconds)
