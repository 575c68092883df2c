"""Half an hour of clusters and jobs that come and go, after which the operator should be as it was."""

import itertools
import statistics
import time

from api import CLUSTERS, JOBS, PODS, Api, Watch
from arena import Arena
from dashboard import Dashboard
from harness.manifests import cluster_spec, group, ray_cluster, ray_job, workers
from harness.waiting import until
from operators import OURS
from results import Results

MINUTES = 30
RUNNING, STANDING = 30, 50
ROUND_SECONDS = 1
TOLERATED_GROWTH = 0.05
# Events are remembered for six minutes, so memory grows until then.
STRETCHES = {
    "minutes 8 to 10": range(7, 10),
    "minutes 18 to 20": range(17, 20),
    "minutes 28 to 30": range(27, 30),
}


def end_job(dashboard: Dashboard, name: str) -> None:
    until(lambda: name in dashboard.statuses, f"the submission of {name}")
    dashboard.statuses[name] = "SUCCEEDED"


def delete_job(api: Api, jobs: Watch, name: str) -> None:
    jobs.until(lambda found: found[name] == "Complete")
    api.call("DELETE", f"{JOBS}/{name}")


def record_flat(results: Results, what: str, samples: list[tuple[int, float]]) -> None:
    medians = []
    for label, minutes in STRETCHES.items():
        medians.append(statistics.median(value for minute, value in samples if minute in minutes))
        results.add(f"Soak, {label}: {what}", OURS, medians[-1])
    if medians[-1] > medians[0] * (1 + TOLERATED_GROWTH):
        raise RuntimeError(f"the operator leaks {what}: {medians}")


def soak(results: Results, _runs: int) -> None:
    dashboard = Dashboard()
    head = group(rayStartParams={"dashboard-port": str(dashboard.port)})
    samples: list[tuple[int, float, int]] = []
    with Arena(OURS) as arena:
        api, operator = arena.api, arena.operator
        pods = arena.watch_pods(run_them=True)
        jobs = arena.watch(JOBS, lambda job: job.get("status", {}).get("jobDeploymentStatus"))
        start = time.monotonic()
        for number in itertools.count():
            elapsed = time.monotonic() - start
            if elapsed >= MINUTES * 60:
                break
            samples.append((int(elapsed // 60), operator.resident_mebibytes(), operator.descriptors()))
            api.create(ray_cluster(f"n{number}", cluster_spec(workers(2))))
            name = f"j{number}"
            api.create(ray_job(name, "true", cluster_spec(head=head), submissionMode="HTTPMode", jobId=name))
            api.call("PATCH", f"{CLUSTERS}/n{number - 10}", {"spec": {"workerGroupSpecs": [workers(3)]}})
            with pods.changed:
                victim = next(
                    (pod for pod, cluster in pods.views.items() if cluster == f"n{number - 20}"), "none"
                )
            api.call("DELETE", f"{PODS}/{victim}")
            if number >= RUNNING:
                end_job(dashboard, f"j{number - RUNNING}")
            if number >= STANDING:
                delete_job(api, jobs, f"j{number - STANDING}")
                api.call("DELETE", f"{CLUSTERS}/n{number - STANDING}")
            time.sleep(max(0, start + (number + 1) * ROUND_SECONDS - time.monotonic()))
    results.add("Soak: jobs, and as many clusters", OURS, len(samples))
    record_flat(results, "memory, MiB", [(minute, memory) for minute, memory, _ in samples])
    record_flat(results, "descriptors", [(minute, descriptors) for minute, _, descriptors in samples])
