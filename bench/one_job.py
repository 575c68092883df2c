"""A job on real Ray, in the test cluster with CPU limits in force. The measuring is done from inside it."""

import base64
import json
import os
import secrets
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
from harness.manifests import cluster_spec, group, ray_cluster, ray_cluster_pool, ray_job, workers
from operators import FLOOR, OURS
from real_pods import install, measure_on_real_pods, report
from results import Results

COLD, WARM = "A one-task job: from creation to Complete, s", "The same, from a warm pool, s"
ENTRYPOINT = "python -c 'import ray; print(ray.get(ray.remote(lambda: 6 * 7).remote()))'"
SIZE = {"resources": {"limits": {"cpu": "2", "memory": "4Gi"}}}
# A token is Heliostat's default. KubeRay cannot start the current Ray unless the manifest asks for one.
SPEC = cluster_spec(
    workers(1, minReplicas=1, maxReplicas=1, container=SIZE), head=group(SIZE), authOptions={"mode": "token"}
)
# For the processes of a cluster that has just become ready to fall quiet.
SETTLING_SECONDS = 5


class Jobs:
    """A head's Jobs API."""

    def __init__(self, address: str, token: str) -> None:
        self.url, self.token = f"http://{address}:8265/api/jobs/", token

    def ask(self, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(self.url + path, body and json.dumps(body).encode(), headers)
        return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))

    def run(self, name: str) -> None:
        status, deadline = "", time.monotonic() + 120
        while status != "SUCCEEDED":
            if time.monotonic() > deadline:
                raise TimeoutError(f"job {name} is {status or 'not submitted'}")
            with suppress(OSError):
                if not status:
                    self.ask("", {"entrypoint": ENTRYPOINT, "submission_id": name})
                status = self.ask(name)["status"]
            time.sleep(0.05)


def token_of(kubectl: Kubectl, cluster: str) -> str:
    return base64.b64decode(kubectl.get("secret", cluster)["data"]["auth_token"]).decode()


def ready_address(pod: Object) -> Any:
    status = pod.get("status", {})
    return (
        any(one["type"] == "Ready" and one["status"] == "True" for one in status.get("conditions", []))
        and status["podIP"]
    )


def without_operator(api: Api) -> None:
    """Not even a submitter: the job is sent as soon as the Pods are ready, and then once more."""
    secret, *others = objects_of(ray_cluster("j", SPEC))
    token = secrets.token_hex(16)
    with closing(Watch(api, PODS, ready_address)) as pods:
        start = time.monotonic()
        api.create({**secret, "stringData": {"auth_token": token}})
        api.create_all(others)
        pods.until(lambda found: sum(map(bool, found.values())) == 2)
        jobs = Jobs(next(address for name, address in pods.views.items() if "head" in name), token)
    jobs.run("cold")
    report(COLD, FLOOR, time.monotonic() - start)
    time.sleep(SETTLING_SECONDS)
    start = time.monotonic()
    jobs.run("warm")
    report(WARM, FLOOR, time.monotonic() - start)


def with_operator(kubectl: Kubectl, api: Api, who: str, measure: str) -> None:
    times: dict[str, float] = {}

    def note(pod: Object) -> None:
        if role := pod["metadata"]["labels"].get("ray.io/node-type"):
            if pod["status"]["phase"] == "Running":
                times.setdefault(f"Ray's container runs on the {role}", time.time())
            if ready_address(pod):
                times.setdefault(f"the {role} is ready", time.time())

    with (
        closing(Watch(api, JOBS, lambda job: job.get("status", {}))) as jobs,
        closing(Watch(api, PODS, note if measure == COLD else lambda _: None)),
    ):
        start = time.time()
        api.create(ray_job("j", ENTRYPOINT, SPEC))
        jobs.until(lambda found: found.get("j", {}).get("jobDeploymentStatus") in ("Complete", "Failed"))
        end, status = time.time(), jobs.views["j"]
    if status["jobStatus"] != "SUCCEEDED":
        raise RuntimeError(f"the job failed: {status}")
    report(measure, who, end - start)
    head = Jobs(status["dashboardURL"].split(":")[0], token_of(kubectl, status["rayClusterName"]))
    record = head.ask(status["jobId"])
    times |= {
        "Ray has the job": record["start_time"] / 1000,
        "the job ends in Ray": record["end_time"] / 1000,
    }
    for event, at in times.items():
        report(f"{'Cold' if measure == COLD else 'Warm'}: until {event}, s", who, at - start)


def warm_up(api: Api) -> None:
    pool = ray_cluster_pool("pool", 1, SPEC)
    with closing(
        Watch(api, path_of(pool["apiVersion"], pool["kind"]), lambda one: one.get("status", {}))
    ) as pools:
        api.create(pool)
        pools.until(lambda found: found.get("pool", {}).get("ready"))
    time.sleep(SETTLING_SECONDS)


def clear(kubectl: Kubectl) -> None:
    kubectl("delete", "rayjobs,rayclusters", "--all")
    kubectl("delete", "services,secrets", "-l", "ray.io/cluster")
    kubectl("delete", "pods", "--all", "--grace-period=1")


def measure_inside(runs: int, folder: Path) -> None:
    kubectl = Kubectl(Path(os.environ["KUBECONFIG"]))
    api = Api(kubectl)
    for who in [one for one in operators.names() if one != OURS]:
        operators.install_crds(who, kubectl)
        with closing(operators.Operator(who, kubectl, folder)) as operator:
            operator.wait_until_started()
            for _ in range(runs):
                with_operator(kubectl, api, who, COLD)
                clear(kubectl)
    install(kubectl, folder / "volume")
    for _ in range(runs):
        with_operator(kubectl, api, OURS, COLD)
        clear(kubectl)
        warm_up(api)
        with_operator(kubectl, api, OURS, WARM)
        kubectl("delete", "rayclusterpools", "--all")
        clear(kubectl)
        without_operator(api)
        clear(kubectl)


def one_job(results: Results, runs: int) -> None:
    results.instead[WARM] = COLD
    measure_on_real_pods(__file__, results, runs)


if __name__ == "__main__":
    measure_inside(int(sys.argv[1]), Path(sys.argv[2]))
