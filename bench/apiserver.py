"""Lists 1,000 clusters with their events, from helio-apiserver and from any KUBERAY_APISERVER_BIN."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness.apiserver import ApiServer, Caller
from harness.background import Background
from harness.control_plane import ControlPlane, free_ports
from harness.waiting import until
from operators import DEFAULT, OURS, peak_mebibytes
from results import Results

CLUSTERS = 1000
EVENTS_EACH = 3
RUNS = 9
PATH = "/apis/v1/namespaces/NS/clusters"


def event(namespace: str, cluster: str, number: int) -> dict[str, Any]:
    return {
        "apiVersion": "events.k8s.io/v1",
        "kind": "Event",
        "metadata": {"name": f"{cluster}.{number}"},
        "regarding": {
            "apiVersion": "ray.io/v1",
            "kind": "RayCluster",
            "namespace": namespace,
            "name": cluster,
        },
        "eventTime": "2026-01-01T00:00:00.000000Z",
        "type": "Normal",
        "action": "Create",
        "reason": "CreatedWorkerPod",
        "note": f"Created worker Pod {namespace}/{cluster}-workers-worker-{number}",
        "reportingController": "raycluster-controller",
        "reportingInstance": "bench",
    }


def fill(api: Caller) -> None:
    api.add_template()
    names = [f"cluster-{number}" for number in range(CLUSTERS)]
    for name in names:
        api.v1("POST", "clusters", api.cluster(name, workers={}))
    events = [event(api.kubectl.namespace, name, number) for name in names for number in range(EVENTS_EACH)]
    items = json.dumps({"apiVersion": "v1", "kind": "List", "items": events})
    api.kubectl("create", "--validate=false", "-f", "-", stdin=items)


def seconds_to_list(api: Caller) -> float:
    result = subprocess.run(api.curl(PATH, "-w", "%{stderr}%{time_total}"), capture_output=True, check=True)
    counts = [len(cluster["events"]) for cluster in json.loads(result.stdout)["clusters"]]
    if counts != [EVENTS_EACH] * CLUSTERS:
        raise SystemExit("the list is not whole")
    return float(result.stderr)


def measure(results: Results, who: str, server: Background, api: Caller, runs: int) -> None:
    try:
        for _ in range(runs):
            results.add("API server: listing 1,000 clusters with events, s", who, seconds_to_list(api))
        results.add("API server: peak memory, MiB", who, peak_mebibytes(server.process.pid))
    finally:
        server.kill()


def measure_kuberay(results: Results, program: str, kubectl: Any, plane: ControlPlane) -> None:
    http, grpc = (f"127.0.0.1:{port}" for port in free_ports(2))
    flags = [
        f"--kubeconfig={kubectl.kubeconfig}",
        f"--httpPortFlag={http}",
        # It dials "localhost" followed by this, so cannot be given a host.
        f"--rpcPortFlag={grpc.removeprefix('127.0.0.1')}",
        # One list takes minutes, and its default is 60 s.
        "--grpc_timeout=1h",
    ]
    server = Background([program, *flags], plane.folder, "kuberay", env={"KUBECONFIG": kubectl.kubeconfig})
    plane.processes["kuberay"] = server
    api = Caller(kubectl, http, grpc)
    probe = api.curl("/apis/v1/namespaces/NS/jobs", "--fail")
    until(lambda: subprocess.run(probe, capture_output=True).returncode == 0, "KubeRay's server")
    measure(results, DEFAULT, server, api, runs=1)


def listing(results: Results, _runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, ControlPlane(Path(scratch)) as plane:
        plane.start()
        plane.kubectl.install_crds()
        kubectl = plane.kubectl.in_new_namespace()
        server = plane.processes["heliostat"] = ApiServer(kubectl, plane.folder)
        fill(server.caller(plane.token))
        measure(results, OURS, server, server.caller(plane.token), RUNS)
        if peer := os.environ.get("KUBERAY_APISERVER_BIN"):
            measure_kuberay(results, peer, kubectl, plane)
