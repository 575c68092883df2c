import signal

import psutil
import pytest

from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.waiting import until

ON_A_WORKER = """
import ray
task = ray.remote(resources={"worker": 1})(lambda: ray.get_runtime_context().get_node_id())
print(ray.get(task.remote()))
"""


def start_cluster(host):
    run = host.run(ray_cluster("c", cluster_spec(workers(1, resources={"worker": "1", "CPU": "1"}))))
    run.wait_for("RAY_AUTH_TOKEN_PATH")
    return run


def as_instructed(host, run, *command):
    client = host.start(["sh", "-ec", run.stdout + 'exec "$@"', "sh", *command])
    assert client.wait() == 0
    return client.stdout


def raylet_of(run, node):
    """The raylet that `run` has started for the head or the worker."""
    return next(
        process
        for process in psutil.Process(run.process.pid).children(recursive=True)
        if process.name() == "raylet" and ("--head" in process.cmdline()) == (node == "head")
    )


def test_a_cluster_is_usable_as_printed_beside_another_run_and_restarts_a_dead_worker(host):
    other = host.run(ray_job("c", "python -c 'import ray; ray.init(); print(len(ray.nodes()), \"node\")'"))
    run = start_cluster(host)
    assert other.wait() == 0
    assert "1 node" in other.stdout.splitlines()

    first_worker = as_instructed(host, run, "python", "-c", ON_A_WORKER)
    raylet_of(run, "worker").kill()
    run.wait_for("c-workers-worker-0 exited with code 1; restarting it")
    assert as_instructed(host, run, "python", "-c", ON_A_WORKER) != first_worker
    assert "succeeded" in as_instructed(host, run, "ray", "job", "submit", "--", "true")

    run.process.send_signal(signal.SIGINT)
    assert run.wait() == 0
    assert not host.processes()


def test_kill_9_leaves_no_process_not_even_one_that_detached(host):
    run = host.run(
        ray_job("j", "(setsid sleep 9999 &); echo job $((6 * 7)); sleep 9999", cluster_spec(workers(1)))
    )
    run.wait_for("job 42")
    assert {"raylet", "gcs_server", "sleep"} <= {process.name() for process in host.processes()}
    run.kill()
    until(lambda: not host.processes(), "every process to end")


@pytest.mark.long
def test_a_worker_that_stops_quietly_is_restarted_and_a_dead_head_ends_the_run(host):
    run = start_cluster(host)
    raylet_of(run, "worker").terminate()
    run.wait_for("restarting it")
    raylet_of(run, "head").kill()
    assert run.wait() == 1
    assert "Error: c-head exited" in run.stderr
    assert not host.processes()
