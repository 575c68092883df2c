"""helio job, from a client that has neither Python nor Ray."""

import json

import pytest

from harness.background import start_relay
from harness.manifests import cluster_spec, ray_cluster
from harness.programs import KUBERNETES_BIN, PLUGIN
from harness.ray import own_output
from harness.waiting import until

COUNT_GPUS = """
import os, ray
ray.init()
print("GPUs:", [node["Resources"]["GPU"] for node in ray.nodes()], os.environ["GREETING"])
print("\\nafter a blank line")
"""
COUNT_UNTIL_TOLD = """
import itertools, os, time
for number in itertools.count():
    print("line", number, flush=True)
    time.sleep(0.02)
    if os.path.exists("/tmp/finish"): break
print("last", number)
"""


@pytest.fixture
def _gpu_node(cluster):
    cluster.patch(
        "node", "testbed", {"status": {"capacity": {"nvidia.com/gpu": "8"}}}, "--subresource=status"
    )
    until(lambda: "nvidia.com/gpu" in cluster.status("node", "testbed")["allocatable"], "the kubelet")


@pytest.mark.usefixtures("_gpu_node", "_either_operator")
def test_the_published_command_runs_as_typed(kubectl, user):
    user.write("workdir/sample_code.py", COUNT_GPUS)
    user.write("workdir/runtimeEnv.yaml", "env_vars: {GREETING: hello}\n")
    line = (
        "kubectl ray job submit --name ray-job-sample pip --working-dir ~/workdir --head-gpu 1 "
        "--worker-gpu 1 --runtime-env ~/workdir/runtimeEnv.yaml -- python sample_code.py"
    )
    (user.home / "bin").mkdir()
    for program in (KUBERNETES_BIN / "kubectl", PLUGIN):
        (user.home / "bin" / program.name).symlink_to(program)
    result = user.attempt("-c", line, program="/bin/bash", path=user.home / "bin")
    assert result.returncode == 0, result.stderr
    assert 'Warning: "pip" is ignored' in result.stderr
    assert "is starting Ray" in result.stderr
    assert "GPUs: [1.0, 1.0] hello\n\nafter a blank line\n" in result.stdout
    status = kubectl.status("rayjob", "ray-job-sample")
    assert (status["jobStatus"], status["jobDeploymentStatus"]) == ("SUCCEEDED", "Complete")
    assert result.stdout.endswith(f"Job {status['jobId']} finished with status SUCCEEDED.\n")
    assert "GPUs: [1.0, 1.0]" in user("job", "logs", "ray-job-sample")


@pytest.fixture
def running_cluster(kubectl, start_operator):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(authOptions={"mode": "token"})))
    kubectl.wait_until_ready("c")
    return kubectl.status("raycluster", "c")["head"]


@pytest.mark.long
def test_lost_connections_lose_and_repeat_no_line(kubectl, running_cluster, user, tmp_path):
    def new_relay():
        name = f"relay-{len(user.started)}"
        user.started.append(start_relay(kubectl, tmp_path, name, 16443, "10.244.0.1", 6443))
        return user.started[-1]

    relay = new_relay()
    code = user.write("code/count.py", COUNT_UNTIL_TOLD).parent
    flags = ["-s", "https://127.0.0.1:16443", "--tls-server-name", "kubernetes", "--cluster-name", "c"]
    job = user.start("job", "submit", *flags, "--working-dir", code, "--", "python", "count.py")
    for cuts in range(1, 4):
        seen = job.stdout.count("\nline")
        until(lambda seen=seen: job.stdout.count("\nline") > seen, "more lines")
        relay.kill()
        until(lambda cuts=cuts: job.stderr.count("Lost the connection") == cuts, "the loss to be noticed")
        if cuts == 3:
            kubectl("exec", running_cluster["podName"], "--", "touch", "/tmp/finish")
        relay = new_relay()
        until(lambda cuts=cuts: job.stderr.count("Connected again") == cuts, "the connection")
    assert job.wait() == 0
    *lines, last = [line for line in job.stdout.splitlines() if line.startswith(("line", "last"))]
    assert lines == [f"line {number}" for number in range(int(last.split()[1]) + 1)]


@pytest.mark.long
def test_a_detached_job_can_be_listed_followed_and_stopped(kubectl, running_cluster, user):
    job = user.start(
        "job", "submit", "--cluster-name", "c", "--submission-id", "id", "--", "echo up; sleep 900"
    )
    job.wait_for("\nup\n")
    assert job.interrupt() == 130
    handle = ["id", "--cluster-name", "c", "-n", kubectl.namespace]
    assert f"helio job logs -f {' '.join(handle)}\n" in job.stderr
    assert user("job", "list", *handle[1:], "--no-headers").split()[:2] == ["id", "RUNNING"]
    assert "it has a job with the id id already" in user.refused(
        "job", "submit", *handle[1:], "--submission-id", "id", "--", "true"
    )
    follower = user.start("job", "logs", "-f", *handle)
    follower.wait_for("\nup\n")
    assert user("job", "stop", *handle) == "Job id finished with status STOPPED.\n"
    assert follower.wait() == 1
    assert json.loads(user("job", "status", *handle, "-o", "json"))["status"] == "STOPPED"

    address = ["--address", f"http://{running_cluster['podIP']}:8265"]
    assert "RAY_AUTH_TOKEN" in user.refused("job", "list", *address)
    header = json.dumps({"Authorization": "Bearer " + user("get", "token", "c")})
    result = user.attempt(
        "job", "submit", *address, "--headers", header, "--", "printf 'caf\\351\\n'; exit 3"
    )
    assert (result.returncode, result.stderr.splitlines()[-1].endswith("exited with code 3")) == (1, True)
    assert "caf" in result.stdout


@pytest.mark.long
def test_a_cluster_that_is_deleted_at_once_still_gives_its_whole_log(kubectl, start_operator, user):
    start_operator()
    flags = ["--name", "j", "--worker-replicas", "0", "--ttl-seconds-after-finished", "0"]
    output = user("job", "submit", *flags, "--working-dir", user.write("a/b", "").parent, "--", "seq 200000")
    assert "\n" + "".join(f"{number}\n" for number in range(1, 200001)) in own_output(output)
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")
    assert "\n200000\n" in own_output(user("job", "logs", "j"))


@pytest.mark.long
def test_progress_bars_and_stray_bytes_neither_cut_nor_freeze_the_output(kubectl, running_cluster, user):
    gate = "until [ -e /tmp/{0} ]; do sleep 0.1; done"
    steps = [r"printf 'bar\r.\r'", gate.format(1), r"printf '\nwhole\n'", gate.format(2)]
    steps += [r"printf 'caf\351\nafter the byte\n'", gate.format(3), "echo RESULT 42"]
    job = user.start("job", "submit", "--cluster-name", "c", "--", "; ".join(steps))
    for number, text in enumerate(["\nbar\n.", "\nwhole\n", "\nafter the byte\n"], start=1):
        job.wait_for(text)
        kubectl("exec", running_cluster["podName"], "--", "touch", f"/tmp/{number}")
    assert job.wait() == 0
    assert "\nwhole\ncaf\ufffd\nafter the byte\nRESULT 42\n" in job.stdout
