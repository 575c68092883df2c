"""Who holds what: helio top, helio usage and the operator's metrics."""

import csv
import json
import re
from datetime import datetime

import pytest

from harness.background import Background
from harness.manifests import cluster_spec, group, ray_cluster, workers
from harness.programs import KUBERNETES_BIN, ROOT
from harness.ray import start_actor
from harness.waiting import until

GPU = "example.com/gpu"
OWNER = '=HYPERLINK("x"),ada'


def lifetimes(watch):
    """In hours, by the last state of each worker."""
    last = dict(line.split(" ", 1) for line in watch.stdout.splitlines())
    times = [map(datetime.fromisoformat, state.split()) for name, state in last.items() if "worker" in name]
    return [(end - start).total_seconds() / 3600 for start, end in times]


@pytest.mark.long
def test_what_is_held_used_and_idle(kubectl, home, user, recorder, tmp_path):
    kubectl.patch("node", "testbed", {"status": {"capacity": {GPU: "8"}}}, "--subresource=status")
    times = "{.metadata.name} {.status.startTime} {.status.containerStatuses[0].state.terminated.finishedAt}"
    command = [KUBERNETES_BIN / "kubectl", "-n", kubectl.namespace, "get", "pods", "--watch"]
    watch = Background([*kubectl.prefix, *command, "-o", f'jsonpath={times}{{"\\n"}}'], tmp_path, "watch")
    with_gpus = {"resources": {"limits": {"cpu": "1", "memory": "2Gi", GPU: "2"}}}
    spec = cluster_spec(workers(1, container=with_gpus), head=group(rayStartParams={"num-cpus": "0"}))
    kubectl.apply(ray_cluster("c", spec, owner=OWNER))
    kubectl.wait_until_ready("c")

    def top(*flags):
        (row,) = json.loads(user("top", "-o", "json", *flags))["items"]
        return row

    def metric(name, label=""):
        path = f"/api/v1/namespaces/{home.namespace}/services/heliostat:8080/proxy/metrics"
        found = re.search(rf"^helio_cluster_{name}{{.*{label}.*}} (.*)", home("get", "--raw", path), re.M)
        return float(found[1]) if found else None

    idle = until(lambda: (row := top("--by", "owner"))["used"] and row, "the nodes to report")
    assert (idle["owner"], idle["asked"]) == (OWNER, {"cpus": 2, "memoryBytes": 6 << 30, "gpus": 2})
    assert (idle["used"]["gpus"], idle["used"]["memoryBytes"] > 0, idle["idleSeconds"] > 0) == (0, True, True)
    until(lambda: metric("idle_seconds"), "a minute of idleness in the metrics")
    start_actor(kubectl, "busy", cpus="1, num_gpus=1")
    until(lambda: (row := top())["used"]["gpus"] == 1 and row["idleSeconds"] == 0, "the GPU to be in use")
    assert re.search(r"raycluster/c .* 1 of 2 +busy", user("top"))
    until(lambda: metric("used", '"gpu"') == 1, "the metric of its use")
    assert (metric("held", '"gpu"'), metric("idle_seconds")) == (2, 0)
    queries = (ROOT / "docs/grafana.json").read_text() + (ROOT / "docs/alerts.yaml").read_text()
    assert all(metric(name) is not None for name in set(re.findall(r"helio_cluster_(\w+)", queries)))

    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=2)
    kubectl("delete", "raycluster", "c")
    recorder.ended("c")
    until(lambda: not kubectl.names("pods"), "the Pods to go")
    watch.close()
    (row,) = csv.DictReader(user("usage", "--price", "gpu=3", "-o", "csv").splitlines())
    assert (row["name"], row["owner"]) == ("raycluster/c", "'" + OWNER)
    held = 2 * sum(lifetimes(watch))
    print("usage", row, "by the Pods", held)
    assert float(row["gpuHours"]) == pytest.approx(held, rel=0.01)
    assert float(row["cost"]) == pytest.approx(3 * held, rel=0.01)
    assert held / 3 < float(row["idleGpuHours"]) < held
