"""helio session, helio log and helio run --on kubernetes."""

import json
import re
import subprocess

import pytest

from harness.manifests import (
    EXAMPLE_RESULT,
    cluster_spec,
    greeter,
    group,
    ray_cluster,
    ray_job,
    restricted,
    workers,
)
from harness.programs import ROOT
from harness.ray import HEAD
from harness.waiting import until

pytestmark = pytest.mark.long


def curl(kubectl, url):
    command = [*kubectl.prefix, "curl", "--noproxy", "*", "-s", "-m", "10", url]
    return subprocess.run(command, capture_output=True, text=True).stdout


def address(session, what):
    session.wait_for(what)
    return re.search(f"{what}: (.*)", session.stdout)[1]


def test_sessions_share_no_port_follow_a_new_head_and_end_with_their_cluster(kubectl, start_operator, user):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(authOptions={"mode": "disabled"})))
    kubectl.wait_until_ready("c")
    first = user.start("session", "c")
    assert address(first, "Ray Dashboard") == "http://localhost:8265"
    second = user.start("session", "raycluster/c")
    url = address(second, "Ray Dashboard") + "/api/version"
    before = json.loads(curl(kubectl, url))["session_name"]
    kubectl("delete", "pod", "-l", HEAD)
    assert before not in until(
        lambda: "session_name" in (text := curl(kubectl, url)) and text, "the new head"
    )
    kubectl("create", "role", "reader", "--verb=get,list", "--resource=pods,rayclusters")
    kubectl("create", "rolebinding", "eve", "--role=reader", "--user=eve")
    assert "pods/portforward" in user.refused("session", "c", "--as", "eve")
    kubectl("delete", "raycluster", "c")
    assert (first.wait(), second.wait()) == (1, 1)


def test_a_session_follows_a_services_upgrade(kubectl, start_operator, user):
    start_operator()
    kubectl.apply(greeter("s", "Hello"))
    kubectl.wait_until_ready("s", "rayservice")
    url = address(user.start("session", "rayservice/s"), "Ray Serve")
    assert "Hello, world!" in curl(kubectl, url)
    kubectl.apply(greeter("s", "Howdy", release="2"))
    until(lambda: "Howdy, world!" in curl(kubectl, url), "the new cluster")


def test_logs_are_saved_from_every_pod_that_has_them(kubectl, start_operator, user):
    start_operator()
    unplaced = workers(1, "unplaced", pod={"nodeSelector": {"absent": "true"}})
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1), unplaced)))
    head = kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=1)["head"]["podName"]
    long_name = "deep/" + "n" * 200
    plant = f"cd /tmp/ray/session_latest/logs; mkdir deep; seq 300000 >{long_name}; ln -s /etc/passwd link"
    kubectl("exec", head, "--", "bash", "-c", plant)
    (bad,) = kubectl.names("pods", "ray.io/group=unplaced")
    (good,) = kubectl.names("pods", "ray.io/group=workers")
    until(lambda: all("Ray runtime started" in kubectl("logs", pod) for pod in (head, good)), "Ray's banner")
    assert f"Pod {bad}: cannot save Ray's log files" in user.refused("log", "c")
    for pod in (head, good):
        assert "Ray runtime started" in (user.home / "c" / pod / "stdout.log").read_text()
        assert (user.home / "c" / pod / "raylet.out").stat().st_size > 0
    assert (user.home / "c" / head / long_name).read_text().endswith("\n300000\n")
    assert not (user.home / "c" / head / "link").is_symlink()


@pytest.mark.unrestricted
def test_the_example_runs_on_kubernetes_as_it_does_here(kubectl, start_operator, user):
    start_operator()
    assert EXAMPLE_RESULT in user("run", ROOT / "examples/primes.yaml", "--on", "kubernetes")
    until(lambda: not kubectl.names("rayjobs,rayclusters,pods"), "everything to go")


def test_a_run_takes_its_code_and_config_maps_along_and_retries(kubectl, start_operator, user):
    start_operator()
    user.write("app/code/main.sh", 'echo "$WORD from local code"; exit 7')
    head = group(container={"envFrom": [{"configMapRef": {"name": "words"}}]})
    job = ray_job(
        "j", "bash main.sh", cluster_spec(head=head), runtimeEnvYAML="working_dir: code", backoffLimit=1
    )
    words = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "words"},
        "data": {"WORD": "hello"},
    }
    file = user.write("app/job.json", json.dumps(words) + json.dumps(restricted(job)))
    result = user.attempt("run", file, "--on", "kubernetes")
    assert (result.returncode, result.stdout.count("hello from local code")) == (7, 2), result.stderr
    assert "words" not in kubectl.names("configmaps")


def test_ctrl_c_stops_a_run_and_removes_its_cluster(kubectl, start_operator, user):
    start_operator()
    file = user.write(
        "job.json", restricted(ray_job("j", "trap 'echo bye; exit' TERM; echo up; sleep 900 & wait"))
    )
    run = user.start("run", file, "--on", "kubernetes")
    run.wait_for("\nup\n")
    assert run.interrupt() == 130
    assert "\nbye\n" in run.stdout
    until(lambda: not kubectl.names("rayjobs,rayclusters"), "the cluster to go")


@pytest.mark.unrestricted
def test_a_service_with_local_code_is_served_at_a_local_port(kubectl, start_operator, user):
    start_operator()
    run = user.start("run", ROOT / "examples/greeter/service.yaml", "--on", "kubernetes")
    run.wait_for("http://127.0.0.1:8000")
    assert ", world!" in curl(kubectl, run.stdout.split()[0])
    assert run.interrupt() == 0
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")
