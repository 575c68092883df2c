"""`helio run --on akash` with real Ray, against the stand-in for Console."""

import json
import re
import signal
import subprocess

import pytest

from harness.akash import PUBLISHED_SDL, variables_of
from harness.akash_stand_in.market import DOLLAR, HOUR
from harness.manifests import RAY_IMAGE, cluster_spec, group, ray_cluster, ray_job
from harness.programs import ROOT
from harness.terminal import Terminal
from harness.waiting import until

SECRET = "hf_0123456789abcdef"
TRAIN = """
import os, pathlib, ray
@ray.remote(num_gpus=1)
def train():
    print("the task sees", os.environ.get("HF_TOKEN"))
    return ray.get_gpu_ids()
pathlib.Path("model.txt").write_text("weights")
print("trained on GPU", *ray.get(train.remote()))
"""
# Ray prints the command too, so that must not hold the words that the tests wait for.
WAITING = """echo early >checkpoint; echo be''gan
until [ -e /tmp/finish ]; do sleep 0.2; done
echo late >model; echo en''ded"""


def start_waiting_job(user, *flags, **spec):
    user.enter_project(unused="")
    user.write("project/job.yaml", ray_job("train", WAITING, runtimeEnvYAML="working_dir: .", **spec))
    command = user.start("run", "job.yaml", "--on", "akash", "--yes", *flags)
    command.wait_for("submitted" if "--detach" in flags else "began")
    return command


def on_head(console, *command):
    return console.deployments[-1].workload.kubectl("exec", "deployment/ray-head", "--", *command)


def saved(user):
    return {file.name: file.read_text().strip() for file in user.folder.glob("helio-outputs/*/[!.]*")}


def runs(user):
    return [
        (one["name"], one["outcome"])
        for one in json.loads(user("history", "--on", "akash", "-o", "json"))["items"]
    ]


def fetch(user, url):
    return subprocess.run(
        [*user.kubectl.prefix, "curl", "--noproxy", "*", "-ks", "-m", "20", url],
        capture_output=True,
        text=True,
    )


def test_a_command_runs_on_a_gpu_worker_and_all_of_it_comes_back(user, console):
    user.enter_project(train=TRAIN)
    user.export(HF_TOKEN=SECRET)
    with Terminal(
        user.line(
            ["run", "--on", "akash", "--worker-gpu", "1", "--secret", "HF_TOKEN", "--", "python", "train.py"]
        )
    ) as terminal:
        terminal.wait_for("(y/n)")
        terminal.type("y\n")
        assert terminal.wait() == 0
        said = terminal.screen()
    (made,) = console.deployments
    assert "trained on GPU 0" in said
    assert "Warning" not in said
    assert re.search(r"It cost \$([\d.]+)", said)
    assert float(re.search(r"It cost \$([\d.]+)", said)[1]) == pytest.approx(made.paid / DOLLAR, abs=0.005)
    assert saved(user) == {"model.txt": "weights"}
    assert "trained on GPU 0" in user("job", "logs", "project", "--on", "akash")
    assert "ap-south" in user("why", "rayjob/project", "--on", "akash")
    user("log", "rayjob/project", "--on", "akash")
    logs = "".join(file.read_text() for file in user.folder.glob("project/*/default-group-*/worker-*.out"))
    assert "the task sees ***" in logs
    token = variables_of(made.sdl["services"]["ray-head"])["RAY_AUTH_TOKEN"]
    assert subprocess.run(["grep", "-rlF", "-e", SECRET, "-e", token, user.home]).returncode == 1
    assert SECRET not in said
    assert token not in said


def test_a_manifest_runs_on_the_second_provider_and_survives_its_command(user, console):
    console.providers[2].starts_nothing = True
    gpu = {"resources": {"limits": {"cpu": 1, "memory": "4Gi", "nvidia.com/gpu": 1}}}
    user.enter_project(unused="")
    job = ray_job(
        "train", WAITING + "; exit 3", cluster_spec(head=group(gpu)), runtimeEnvYAML="working_dir: ."
    )
    user.write("project/job.yaml", job)
    command = user.start("run", "job.yaml", "--on", "akash", "--gpu-model", "a100", "--max-price", "2.50")
    command.wait_for("pull the images")
    console.advance(21 * 60)
    command.wait_for("began")
    command.kill()

    assert re.search(r"train +unattended +1 x a100 +\$1.53", user("akash", "list"))
    assert re.search(r"Ray: +1 of 1 node\nJob: +RUNNING", user("akash", "status", "train"))
    assert "Ray runtime started" in user("akash", "logs", "train")
    assert "began" in user("akash", "logs", "train", "--job")
    (port,) = console.deployments[1].workload.status()["forwarded_ports"]["ray-head"]
    for scheme in ("http", "https"):
        stranger = fetch(user, f"{scheme}://{port['host']}:{port['externalPort']}/api/version")
        assert (stranger.stdout, stranger.returncode in (52, 56)) == ("", True)
    assert "HELIO_GATEWAY_KEY" not in on_head(console, "cat", "/proc/1/environ")

    attached = user.start("akash", "attach", "train")
    attached.wait_for("began")
    on_head(console, "touch", "/tmp/finish")
    assert attached.wait() == 3
    assert (saved(user), runs(user)) == ({"checkpoint": "early", "model": "late"}, [("train", "Failed")])
    lines = user("job", "logs", "train", "--on", "akash").splitlines()
    assert (lines.count("began"), lines.count("ended")) == (1, 1)


@pytest.mark.long
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_job_saves_its_files_and_closes(user, console, number):
    command = start_waiting_job(user, backoffLimit=2)
    command.send(number)
    # A terminal that closes sends this once more, and a pipe that Ctrl-C has broken sends that.
    command.wait_for("Stopping the job")
    command.send(signal.SIGHUP)
    command.send(signal.SIGPIPE)
    assert command.wait() == 128 + number
    assert (saved(user), runs(user), len(console.deployments)) == (
        {"checkpoint": "early"},
        [("train", "Stopped")],
        1,
    )


@pytest.mark.long
def test_a_closed_pipe_loses_no_files(user, console):
    user.enter_project(unused="")
    line = user.line(
        [
            "run",
            "--on",
            "akash",
            "--yes",
            "--worker-replicas",
            "0",
            "--",
            "echo early >checkpoint; while sleep 0.2; do echo more; done",
        ]
    )
    with subprocess.Popen(line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        until(lambda: process.stdout.readline() == b"more\n", "the job's output")
        process.stdout.close()
        assert process.wait(600) != 0
    assert saved(user) == {"checkpoint": "early"}


@pytest.mark.long
def test_the_limit_is_announced_can_be_extended_and_takes_no_files(user, console):
    console.enforces_limits = False
    command = start_waiting_job(user, "--max-hours", "1", backoffLimit=2)
    console.advance(26 * 60)
    command.wait_for("the lease's time limit stops the job. For more time: helio akash extend train")
    user("akash", "extend", "train", "--hours", "1")
    command.wait_for("The lease now ends in")
    console.advance(HOUR + 20 * 60)
    until(lambda: command.stderr.count("stops the job") == 2, "the next warning")
    console.advance(10 * 60)
    assert command.wait() == 124
    assert "about to reach its time limit of 2 hours" in command.stderr
    assert (saved(user), runs(user), len(console.deployments)) == (
        {"checkpoint": "early"},
        [("train", "Failed")],
        1,
    )


@pytest.mark.long
def test_a_lease_that_the_provider_ends_is_retried_but_not_one_that_its_owner_ends(user, console):
    command = start_waiting_job(user, backoffLimit=3)
    console.end_lease(console.deployments[0], "lease_closed_reason_decommission")
    until(lambda: command.stdout.count("began") == 2, "the second attempt")
    assert "the provider has closed the lease (lease_closed_reason_decommission)" in command.stderr
    assert "Any output files are lost" in command.stderr
    assert not console.deployments[0].is_open
    console.close(console.deployments[1])
    assert (command.wait(), len(console.deployments)) == (1, 2)


@pytest.mark.long
def test_a_silent_console_does_not_end_a_job(user, console):
    command = start_waiting_job(user)
    console.is_down = True
    command.wait_for("Cannot ask after the lease")
    on_head(console, "touch", "/tmp/finish")
    command.wait_for("Cannot close the lease yet")
    console.is_down = False
    assert (command.wait(), saved(user)) == (0, {"checkpoint": "early", "model": "late"})


@pytest.mark.long
@pytest.mark.parametrize("is_killed", [False, True])
def test_close_saves_the_files_first(user, console, is_killed):
    command = start_waiting_job(user)
    if is_killed:
        command.kill()
    assert user("akash", "close", "train") == ""
    assert (saved(user), runs(user)) == ({"checkpoint": "early"}, [("train", "Stopped")])


@pytest.mark.long
def test_files_that_cannot_be_saved_keep_the_lease_open_until_they_are(user, console):
    command = start_waiting_job(user)
    (user.folder / "helio-outputs").write_text("in the way")
    on_head(console, "touch", "/tmp/finish")
    assert command.wait() == 1
    assert "Closing the lease would lose output files" in command.stderr
    assert "add --no-outputs" in user.refused("akash", "close", "train")
    (user.folder / "helio-outputs").unlink()
    user("akash", "attach", "train")
    assert saved(user) == {"checkpoint": "early", "model": "late"}


@pytest.mark.long
def test_a_detached_job_closes_its_lease_when_it_ends(user, console):
    assert start_waiting_job(user, "--detach").wait() == 0
    assert re.search(r"train +detached", user("akash", "list"))
    onlooker = user.start("akash", "attach", "train")
    onlooker.wait_for("began")
    on_head(console, "touch", "/tmp/finish")
    assert onlooker.wait() == 0
    until(lambda: runs(user) == [("train", "Succeeded")], "the record")
    assert saved(user) == {"checkpoint": "early", "model": "late"}


@pytest.mark.long
def test_a_detached_service_is_private_and_ends_at_its_limit(user, console):
    console.enforces_limits = False
    user("run", ROOT / "examples/greeter/service.yaml", "--on", "akash", "--yes", "--detach")
    assert console.deployments[0].workload.status()["services"]["ray-head"]["uris"] is None
    for _ in range(2):
        attached = user.start("akash", "attach", "greeter")
        attached.wait_for("/greet")
        assert "Hello" in fetch(user, attached.stdout.strip()).stdout
        attached.interrupt()
    console.advance(4 * HOUR)
    until(lambda: not console.open_deployments(), "the lease to be closed")


@pytest.mark.long
def test_a_public_service_answers_through_the_ingress_until_ctrl_c(user, console):
    command = user.start("run", ROOT / "examples/greeter/service.yaml", "--on", "akash", "--yes", "--public")
    command.wait_for("http://127.0.0.1:8000/greet")
    public, forwarded = command.stdout.split()
    assert "Hello" in fetch(user, public).stdout
    assert "Hello" in fetch(user, forwarded).stdout
    assert command.interrupt() == 0


def tag_ray_image(cluster, name):
    command = [
        "ctr",
        "-n",
        "k8s.io",
        "images",
        "tag",
        "--force",
        f"docker.io/{RAY_IMAGE}",
        f"docker.io/{name}",
    ]
    subprocess.run([*cluster.prefix, *command], check=True)


@pytest.mark.long
def test_the_published_sdl_takes_a_job_from_another_shell(cluster, user, console):
    tag_ray_image(cluster, "rayproject/ray:nightly-py310-gpu")
    command = user.start("run", PUBLISHED_SDL, "--on", "akash", "--max-price", "3")
    command.wait_for("RAY_AUTH_TOKEN_PATH=")
    program = "import ray; ray.init(); print('GPUs:', ray.cluster_resources()['GPU'])"
    script = command.stdout + 'exec "$0" job submit --address "$RAY_API_SERVER_ADDRESS" -- python -c "$1"'
    assert "GPUs: 2.0" in user("-ec", script, ROOT / "build/bin/helio", program, program="/bin/sh")
    assert command.interrupt() == 0


def with_volumes(sizes, **container):
    names = [f"v{at}" for at in range(len(sizes))]
    claims = [
        {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
        for size in sizes.values()
    ]
    container["volumeMounts"] = [{"name": name, "mountPath": path} for name, path in zip(names, sizes)]
    volumes = [
        {"name": name, "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}
        for name, claim in zip(names, claims)
    ]
    return cluster_spec(head=group(container, {"volumes": volumes}))


@pytest.mark.long
def test_rays_user_can_write_to_each_volume(user, console):
    spec = with_volumes({"/data": "1Gi", "/home/ray/big data": "100Gi"})
    file = user.write(
        "job.yaml", ray_job("j", "touch /data/a '/home/ray/big data/a' && echo uid $(id -u) wrote", spec)
    )
    assert "uid 1000 wrote" in user("run", file, "--on", "akash", "--yes")


@pytest.mark.long
def test_a_persistent_volume_that_an_images_user_cannot_write_to_fails_at_the_start(cluster, user, console):
    tag_ray_image(cluster, "team/own:1")
    file = user.write("c.yaml", ray_cluster("c", with_volumes({"/data": "100Gi"}, image="team/own:1")))
    command = user.start("run", file, "--on", "akash", "--yes")
    command.wait_for("Back-off restarting")
    console.advance(200)
    command.wait_for("Only root can write to /data")
    command.interrupt()


@pytest.mark.long
def test_an_onlooker_takes_over_when_the_command_dies(user, console):
    command = start_waiting_job(user)
    onlooker = user.start("akash", "attach", "train")
    onlooker.wait_for("Another command saves")
    command.kill()
    on_head(console, "touch", "/tmp/finish")
    assert (onlooker.wait(), saved(user)) == (0, {"checkpoint": "early", "model": "late"})
