"""How long a new worker takes to be ready, with TLS and without, on real Pods."""

import os
import sys
import time
from contextlib import closing
from pathlib import Path

import operators
from api import PODS, Api, Watch
from harness.kubernetes import Kubectl
from harness.manifests import cluster_spec, ray_cluster, workers
from harness.waiting import until
from one_job import SETTLING_SECONDS, ready_address
from operators import OURS
from real_pods import measure_on_real_pods, report
from results import Results

MEASURES = {"plain": "A new worker until ready, s", "tls": "The same with TLS, s"}


def add_worker(kubectl: Kubectl, api: Api, cluster: str) -> float:
    def scale(replicas: int) -> None:
        kubectl.set("raycluster", cluster, "/spec/workerGroupSpecs/0/replicas", replicas)

    time.sleep(SETTLING_SECONDS)
    with closing(Watch(api, PODS, ready_address)) as pods:
        scale(1)
        start = time.monotonic()
        end = pods.until(lambda found: any(ready for name, ready in found.items() if "-worker-" in name))
    scale(0)
    until(lambda: not kubectl.names("pods", "ray.io/node-type=worker"), "the worker to go")
    return end - start


def measure_inside(runs: int) -> None:
    kubectl = Kubectl(Path(os.environ["KUBECONFIG"]))
    api = Api(kubectl)
    kubectl.install_crds()
    with closing(operators.Operator(OURS, kubectl, kubectl.kubeconfig.parent)):
        for name in MEASURES:
            kubectl.apply(ray_cluster(name, cluster_spec(workers(0), tlsOptions={"enabled": name == "tls"})))
            kubectl.wait_until_ready(name)
        for name in list(MEASURES) * runs:
            report(MEASURES[name], OURS, add_worker(kubectl, api, name))


def tls(results: Results, runs: int) -> None:
    measure_on_real_pods(__file__, results, runs)


if __name__ == "__main__":
    measure_inside(int(sys.argv[1]))
