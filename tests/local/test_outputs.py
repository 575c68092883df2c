"""A job's files come back, from a run here and from any dashboard."""

import pytest

from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.outputs import CODE, WRITES_FILES, check_outputs, files_in, write_code
from harness.programs import HELIO

QUEUED_TASKS = """
import os, ray, time
@ray.remote(num_gpus=1)
def gpu():
    time.sleep(1)
    return os.environ["CUDA_VISIBLE_DEVICES"]
print("GPUs", sorted(set(ray.get([gpu.remote() for _ in range(16)]))))
"""


def test_a_run_that_fails_keeps_what_it_wrote_and_overwrites_nothing(host):
    code, earlier = write_code(host.folder / "code"), host.folder / "home/helio-outputs/j"
    earlier.mkdir(parents=True)
    run = host.run(ray_job("j", WRITES_FILES + " && exit 3", runtimeEnvYAML="working_dir: code"))
    assert run.wait() == 3
    assert run.stderr.splitlines()[-1].endswith("in helio-outputs/j-2")
    check_outputs(earlier.with_name("j-2"))
    assert (files_in(code), files_in(earlier)) == (CODE, {})
    assert not list(host.scratch.iterdir())


@pytest.mark.long
def test_workers_get_a_gpu_each_and_tasks_that_queue_are_not_called_infeasible(host):
    (write_code(host.folder / "code") / "main.py").write_text(QUEUED_TASKS)
    spec = cluster_spec(workers(2, container={"resources": {"limits": {"cpu": 1, "nvidia.com/gpu": 1}}}))
    run = host.run(ray_job("j", "python main.py", spec, runtimeEnvYAML="working_dir: code"))
    assert run.wait() == 0
    assert "GPUs ['0', '1']" in run.stdout
    assert "infeasible" not in run.stdout
    assert "Traceback" not in run.stdout + run.stderr
    assert "No available node types" not in run.stdout
    assert not (host.folder / "home/helio-outputs").exists()


def test_jobs_on_a_dashboard_have_folders_of_their_own_and_can_be_stopped_while_they_wait(host):
    cluster = host.run(ray_cluster("c", cluster_spec()))
    cluster.wait_for("RAY_AUTH_TOKEN_PATH")
    code, home = write_code(host.folder / "code"), host.folder / "home"

    def job(verb, *words):
        script = f'{cluster.stdout} exec "$0" job {verb} --address "$RAY_API_SERVER_ADDRESS" "$@"'
        return host.start(["sh", "-ec", script, HELIO, *words])

    first = job("submit", "--working-dir", code, "--outputs", "results", "--", WRITES_FILES)
    assert first.wait() == 0
    assert first.stderr.splitlines()[-1].endswith("in results")
    check_outputs(home / "results")

    # It would fail at its mkdir in the first one's folder.
    second = job(
        "submit", "--working-dir", code, "--submission-id=2", "--max-outputs=1Mi", "--", WRITES_FILES
    )
    assert second.wait() == 0
    assert "Left 1 output file on the cluster, such as outputs/weights" in second.stderr.splitlines()[-1]
    assert second.stderr.endswith(" --max-outputs 1Gi\n")
    assert len(files_in(home / "helio-outputs/2")) == 3
    assert job("outputs", "2", "--outputs", "results").wait() == 0
    check_outputs(home / "results/2")

    unplaced = job("submit", "--submission-id=3", "--entrypoint-num-gpus=8", "--", "true")
    unplaced.wait_for("Submitted")
    stop = job("stop", "3")
    assert (stop.wait(), stop.stdout) == (0, "Job 3 finished with status STOPPED.\n")
    assert (unplaced.wait(), unplaced.stderr.splitlines()[-1]) == (1, "Error: job 3 was stopped")
    listing = job("list", "-o", "name")
    assert (listing.wait(), len(listing.stdout.split())) == (0, 3)


@pytest.mark.long
def test_files_come_from_the_worker_that_ran_the_job_though_all_nodes_have_one_address(host):
    spec = cluster_spec(workers(1, container={"resources": {"limits": {"cpu": 1, "nvidia.com/gpu": 1}}}))
    cluster = host.run(ray_cluster("c", spec))
    cluster.wait_for("RAY_AUTH_TOKEN_PATH")
    script = f'{cluster.stdout} exec "$0" job submit --address "$RAY_API_SERVER_ADDRESS" "$@"'
    flags = ["--working-dir", write_code(host.folder / "code"), "--entrypoint-num-gpus=1"]
    submit = ["sh", "-ec", script, HELIO, *flags]
    assert host.start([*submit, "--outputs=results", "--", WRITES_FILES]).wait() == 0
    check_outputs(host.folder / "home/results")
    assert host.start([*submit, "--no-outputs", "--", WRITES_FILES]).wait() == 0
    assert not (host.folder / "home/helio-outputs").exists()


@pytest.mark.long
def test_a_job_that_somebody_stops_is_not_retried(host):
    stop = "ray job stop --no-wait $(cat id) && sleep 600"
    (write_code(host.folder / "code") / "id").write_text("mine")
    run = host.run(ray_job("j", stop, jobId="mine", backoffLimit=1, runtimeEnvYAML="working_dir: code"))
    assert run.wait() == 1
    assert "The job stopped" in run.stderr
    assert "Retrying" not in run.stderr
