"""An exported SDL, started as a provider starts it, with no operator."""

from contextlib import closing

import pytest

from harness import akash
from harness.akash_stand_in.workloads import objects_of
from harness.background import start_relay
from harness.certificates import make_certificate
from harness.manifests import cluster_spec, group, ray_cluster, workers
from harness.programs import HELIO
from harness.waiting import until

PROGRAM = """
import os, ray, socket
ray.init()
@ray.remote(num_cpus=1)
class Resident:
    def where(self): return socket.gethostname(), os.environ["GREETING"]
residents = [Resident.remote() for _ in range(2)]
hosts, greetings = zip(*ray.get([one.where.remote() for one in residents]))
print(len(set(hosts)), "workers say", *set(greetings))
"""


def https_ingress(kubectl, folder, backend):
    """At port 8443 of this host. Its certificate is ingress.crt."""
    files = make_certificate(folder, "ingress", host="DNS:localhost")
    return closing(start_relay(kubectl, folder, "ingress", 8443, backend, 80, *files))


@pytest.mark.unrestricted
def test_the_services_form_a_cluster_that_runs_a_job_only_with_the_token(kubectl, user):
    size = {"resources": {"limits": {"cpu": 1, "memory": "4Gi"}}}
    greeting = {**size, "env": [{"name": "GREETING", "value": "it's $5"}]}
    spec = cluster_spec(workers(2, container=greeting), head=group(size, rayStartParams={"num-cpus": "0"}))
    sdl = akash.export(ray_cluster("c", spec), flags=["--token-file", user.home / "token"])

    # A provider keeps no order.
    kubectl.apply(objects_of(sdl, "workers"))
    until(
        lambda: "Waiting for ray-head:6379" in kubectl.attempt("logs", "deployment/workers").stdout,
        "a worker to wait",
    )
    kubectl.apply(objects_of(sdl, "ray-head"))
    head = kubectl.get("service", "ray-head")["spec"]["clusterIP"]

    def attempt(*words, token=""):
        return user.attempt(f"RAY_AUTH_TOKEN={token}", HELIO, "job", *words, program="/usr/bin/env")

    token = (user.home / "token").read_text().strip()
    until(
        lambda: attempt("list", "--address", f"http://{head}", token=token).returncode == 0, "the dashboard"
    )
    user.write("code/main.py", PROGRAM)
    job = ["--working-dir", "code", "--", "python", "main.py"]
    with https_ingress(kubectl, user.home, head):
        for way in (
            ["--address", f"http://{head}"],
            ["--address", "https://localhost:8443", "--verify", "ingress.crt"],
        ):
            for wrong in ("", "0" * 64):
                refused = attempt("submit", *way, *job, token=wrong)
                assert (refused.returncode, "RAY_AUTH_TOKEN" in refused.stderr) == (1, True), refused.stderr
            result = attempt("submit", *way, *job, token=token)
            assert result.returncode == 0, result.stderr
            assert "2 workers say it's $5" in result.stdout
        assert "certificate" in attempt("list", "--address", "https://localhost:8443", token=token).stderr
    assert attempt("list", "--address", f"http://{head}", token=token).stdout.count("SUCCEEDED") == 2
    assert {restarts for _, _, restarts in kubectl.pod_lives("service")} == {0}
