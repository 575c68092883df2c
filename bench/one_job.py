"""A job on real Ray, in the test cluster with CPU limits in force. The measuring is done from inside it."""

import json
import os
import sys
import time
import urllib.request
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import operators
from api import JOBS, PODS, Api, Object, Watch, path_of
from arena import objects_of
from harness.kubernetes import Kubectl
from harness.manifests import (
    KUBERAYS_RAY_VERSION,
    cluster_spec,
    group,
    on_ray,
    ray_cluster,
    ray_cluster_pool,
    ray_job,
    workers,
)
from operators import FLOOR, OURS
from real_pods import measure_on_real_pods
from results import Results

COLD, WARM = "A one-task job: from creation to Complete, s", "The same, from a warm pool, s"
LAG = "That job: from its end in Ray to Complete, s"
ENTRYPOINT = "python -c 'import ray; print(ray.get(ray.remote(lambda: 6 * 7).remote()))'"
SIZE = {"resources": {"limits": {"cpu": "2", "memory": "4Gi"}}}
SPEC = on_ray(
    KUBERAYS_RAY_VERSION,
    cluster_spec(workers(1, minReplicas=1, maxReplicas=1, container=SIZE), head=group(SIZE)),
)
# For the processes of a cluster that has just become ready to fall quiet.
SETTLING_SECONDS = 5


def ask_ray(address: str, path: str, body: Any = None) -> Any:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return json.load(
        opener.open(f"http://{address}:8265/api/jobs/{path}", body and json.dumps(body).encode())
    )


def ready_address(pod: Object) -> Any:
    status = pod.get("status", {})
    return (
        any(one["type"] == "Ready" and one["status"] == "True" for one in status.get("conditions", []))
        and status["podIP"]
    )


def without_operator(api: Api) -> None:
    """Not even a submitter: the job is sent as soon as the Pods are ready."""
    objects = objects_of(ray_cluster("j", SPEC))
    with closing(Watch(api, PODS, ready_address)) as pods:
        start = time.monotonic()
        api.create_all(objects)
        pods.until(lambda found: sum(map(bool, found.values())) == 2)
        head = next(address for name, address in pods.views.items() if "head" in name)
    status = ""
    while status != "SUCCEEDED":
        with suppress(OSError):
            if not status:
                ask_ray(head, "", {"entrypoint": ENTRYPOINT, "submission_id": "j"})
            status = ask_ray(head, "j")["status"]
        time.sleep(0.05)
    print(json.dumps([COLD, FLOOR, time.monotonic() - start]))


def with_operator(api: Api, who: str, measure: str) -> None:
    with closing(Watch(api, JOBS, lambda job: job.get("status", {}))) as jobs:
        start = time.monotonic()
        api.create(ray_job("j", ENTRYPOINT, SPEC))
        end = jobs.until(
            lambda found: found.get("j", {}).get("jobDeploymentStatus") in ("Complete", "Failed")
        )
        completed_at, status = time.time(), jobs.views["j"]
    if status["jobStatus"] != "SUCCEEDED":
        raise RuntimeError(f"the job failed: {status}")
    print(json.dumps([measure, who, end - start]))
    if measure == COLD:
        ended_at = ask_ray(status["dashboardURL"].split(":")[0], status["jobId"])["end_time"] / 1000
        print(json.dumps([LAG, who, completed_at - ended_at]))


def warm_up(api: Api) -> None:
    pool = ray_cluster_pool("pool", 1, SPEC)
    with closing(
        Watch(api, path_of(pool["apiVersion"], pool["kind"]), lambda one: one.get("status", {}))
    ) as pools:
        api.create(pool)
        pools.until(lambda found: found.get("pool", {}).get("ready"))
    time.sleep(SETTLING_SECONDS)


def measure_inside(runs: int) -> None:
    kubectl = Kubectl(Path(os.environ["KUBECONFIG"]))
    api = Api(kubectl)

    def clear() -> None:
        kubectl("delete", "rayclusterpools,rayjobs,rayclusters", "--all")
        kubectl("delete", "services", "-l", "ray.io/node-type")
        kubectl("delete", "pods", "--all", "--grace-period=1")

    for who in operators.names():
        operators.install_crds(who, kubectl)
        with closing(operators.Operator(who, kubectl, kubectl.kubeconfig.parent)) as operator:
            operator.wait_until_started()
            for measure in ([COLD, WARM] if who == OURS else [COLD]) * runs:
                if measure == WARM:
                    warm_up(api)
                with_operator(api, who, measure)
                clear()
    for _ in range(runs):
        without_operator(api)
        clear()


def one_job(results: Results, runs: int) -> None:
    results.instead[WARM] = COLD
    measure_on_real_pods(__file__, results, runs)


if __name__ == "__main__":
    measure_inside(int(sys.argv[1]))
