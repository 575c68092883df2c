"""What becomes of a job's cluster, log and files, whether or not anybody is waiting for them."""

import json
import signal

import pytest

from harness.manifests import cluster_spec, group, ray_job, restricted, with_shared
from harness.outputs import WRITES_FILES, check_outputs, files_in, write_code
from harness.programs import HELIO
from harness.ray import HEAD, WORKERS
from harness.waiting import until

SMALL = ["--head-cpu=1", "--worker-cpu=1"]


def shorten_ttl(kubectl):
    kubectl.patch("rayjob", "j", {"spec": {"ttlSecondsAfterFinished": 0}})


@pytest.fixture
def submit(user, start_operator):
    start_operator()
    return ["job", "submit", "--name=j", *SMALL, "--working-dir", write_code(user.home / "code")]


def test_a_job_that_nobody_follows_loses_its_workers_but_neither_its_log_nor_its_files(kubectl, user, submit):
    user(*submit, "--no-wait", "--", f"{WRITES_FILES} && echo the result")
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    until(lambda: not kubectl.names("pods", WORKERS), "the workers to go")
    shorten_ttl(kubectl)
    until(
        lambda: kubectl.items("jobs") and kubectl.status("job", "j").get("succeeded"), "the log to be copied"
    )
    assert "helio job outputs" in user.attempt("job", "status", "j").stderr
    user("job", "outputs", "j")
    check_outputs(user.home / "helio-outputs/j")
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")
    assert "\nthe result\n" in user("job", "logs", "j")


@pytest.mark.long
@pytest.mark.parametrize("flags", [[], ["--autoscaler=v2"]], ids=["fixed", "autoscaled"])
def test_a_cluster_without_files_to_fetch_goes_by_itself(kubectl, user, submit, flags):
    user(*submit, *flags, "--no-wait", "--", "true")
    until(lambda: not kubectl.names("pods", WORKERS), "the workers to go")
    shorten_ttl(kubectl)
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")


@pytest.mark.long
def test_files_come_back_from_a_worker_that_ran_the_entrypoint(kubectl, user, submit):
    flags = [
        "--head-ray-start-params=num-cpus=0",
        "--entrypoint-num-cpus=1",
        "--ttl-seconds-after-finished=0",
    ]
    assert user.attempt(*submit, *flags, "--", f"{WRITES_FILES} && echo the result && exit 3").returncode == 1
    check_outputs(user.home / "helio-outputs/j")
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")
    assert "\nthe result\n" in user("job", "logs", "j")


@pytest.mark.long
def test_a_command_whose_terminal_closes_before_it_has_a_cluster_still_runs_its_job(kubectl, user, submit):
    command = user.start(*submit, "--ttl-seconds-after-finished=0", "--", WRITES_FILES)
    command.wait_for("Submitted RayJob j")
    command.send(signal.SIGHUP)
    assert command.wait() == 129
    until(lambda: "Saved 4 output files" in command.stderr, "the command to end in the background")
    check_outputs(user.home / "helio-outputs/j")
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")


@pytest.mark.long
def test_a_closed_pipe_leaves_the_rest_of_the_output_in_a_file(user, submit):
    chatter = "for n in $(seq 50); do echo line $n; sleep 0.1; done"
    pipeline = '"$0" "$@" 2>/dev/null | /bin/grep -q "^line 1$"'
    user("-c", pipeline, HELIO, *submit, "--", chatter, program="/bin/sh")
    log = user.home / "helio-outputs/j/helio.log"
    until(lambda: "finished with status SUCCEEDED" in log.read_text(), "the command to end in the background")
    assert "line 50\n" in log.read_text()


@pytest.mark.long
def test_an_autoscaler_does_not_remove_the_worker_that_has_the_files(kubectl, user, submit):
    flags = ["--autoscaler=v2", "--worker-replicas=2", "--head-ray-start-params=num-cpus=0"]
    job = json.loads(user(*submit, *flags, "--dry-run", "-ojson", "--", "true"))
    job["spec"]["rayClusterSpec"]["autoscalerOptions"]["idleTimeoutSeconds"] = 30
    file = user.write("job.json", restricted(job))
    user(*submit, "-f", file, "--entrypoint-num-cpus=1", "--no-wait", "--", WRITES_FILES)
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    until(lambda: len(kubectl.names("pods", WORKERS)) == 1, "the idle worker to go")
    user("job", "outputs", "j")
    check_outputs(user.home / "helio-outputs/j")
    until(lambda: not kubectl.names("pods", WORKERS), "the other worker to go")


@pytest.mark.long
def test_a_cluster_that_is_kept_goes_once_it_has_been_idle(kubectl, user, submit):
    user(*submit, "--keep=1h", "--", "true")
    cluster = kubectl.status("rayjob", "j")["rayClusterName"]
    kubectl.wait_for_condition(cluster, "Idle", status="True")
    assert kubectl.names("pods", WORKERS)
    kubectl("annotate", "--overwrite", "rayjob", "j", "heliostat.dev/idle-timeout=2s")
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")


@pytest.fixture
def gated_run(user, start_operator, tmp_path):
    """A job without code of its own, which writes a file and ends once there is "finish"."""
    start_operator()
    entrypoint = "echo up; until [ -e /shared/finish ]; do sleep 0.2; done; echo late words | tee result.txt"
    job = ray_job("j", entrypoint, cluster_spec(head=group(**with_shared(tmp_path))))
    run = user.start("run", user.write("job.json", restricted(job)), "--on", "kubernetes")
    run.wait_for("\nup\n")
    return run


def test_a_run_outlives_its_terminal_and_still_cleans_up(kubectl, user, gated_run, tmp_path):
    gated_run.send(signal.SIGHUP)
    assert gated_run.wait() == 129
    kubectl.wait_for_status("rayjob", "j", jobStatus="RUNNING")
    (tmp_path / "finish").touch()
    until(lambda: "Saved 1 output file" in gated_run.stderr, "the command to end in the background")
    assert files_in(user.home / "helio-outputs/j")["result.txt"] == "late words\n"
    until(lambda: not kubectl.names("rayjobs,rayclusters"), "everything to go")


@pytest.mark.long
def test_files_that_go_with_an_evicted_head_are_said_to_be_lost(kubectl, gated_run):
    kubectl.evict(*kubectl.names("pods", HEAD))
    assert gated_run.wait() != 0
    assert "output files are lost" in gated_run.stderr.splitlines()[-1]
    until(lambda: not kubectl.names("rayjobs,rayclusters"), "everything to go")


@pytest.mark.long
def test_a_run_that_is_interrupted_saves_what_its_job_has_written(kubectl, user, start_operator):
    start_operator()
    write_code(user.home / "code")
    job = ray_job("j", f"{WRITES_FILES} && echo up && sleep 600", runtimeEnvYAML="working_dir: code")
    run = user.start("run", user.write("job.json", restricted(job)), "--on", "kubernetes")
    run.wait_for("\nup\n")
    run.send(signal.SIGINT)
    assert run.wait() == 130
    check_outputs(user.home / "helio-outputs/j")
    until(lambda: not kubectl.names("rayjobs,rayclusters"), "everything to go")
