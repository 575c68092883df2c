"""Half an hour of clusters and jobs that come and go, after which the operator should be as it was."""

import itertools
import statistics
import time

from api import CLUSTERS, JOBS, PODS
from arena import Arena
from harness.manifests import cluster_spec, group, ray_cluster, ray_job, workers
from operators import OURS
from results import Results
from running_jobs import Dashboard

MINUTES = 30
STANDING = 50
ROUND_SECONDS = 1
# Events are remembered for six minutes, so memory grows until then.
STRETCHES = {
    "minutes 8 to 10": range(7, 10),
    "minutes 18 to 20": range(17, 20),
    "minutes 28 to 30": range(27, 30),
}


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
            name = f"n{number}"
            api.create(ray_cluster(name, cluster_spec(workers(2))))
            api.create(ray_job(name, "true", cluster_spec(head=head), submissionMode="HTTPMode", jobId=name))
            api.call("PATCH", f"{CLUSTERS}/n{number - 10}", {"spec": {"workerGroupSpecs": [workers(3)]}})
            with pods.changed:
                victim = next(
                    (pod for pod, cluster in pods.views.items() if cluster == f"n{number - 20}"), "none"
                )
            api.call("DELETE", f"{PODS}/{victim}")
            if f"n{number - 30}" in dashboard.statuses:
                dashboard.statuses[f"n{number - 30}"] = "SUCCEEDED"
            if number >= STANDING:
                old = f"n{number - STANDING}"
                jobs.until(lambda found: found[old] == "Complete")  # noqa: B023
                api.call("DELETE", f"{JOBS}/{old}")
                api.call("DELETE", f"{CLUSTERS}/{old}")
            time.sleep(max(0, start + (number + 1) * ROUND_SECONDS - time.monotonic()))
    results.add("Soak: jobs, and as many clusters", OURS, len(samples))
    for label, minutes in STRETCHES.items():
        within = [one for one in samples if one[0] in minutes]
        results.add(f"Soak, {label}: memory, MiB", OURS, statistics.median(one[1] for one in within))
        results.add(f"Soak, {label}: descriptors", OURS, statistics.median(one[2] for one in within))
