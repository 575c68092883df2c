from harness.akash import PUBLISHED_SDL

PROGRAM = """
import ray
ray.init()
task = ray.remote(num_cpus=5)(lambda: 6 * 7)
print("nodes", [(one["Resources"]["CPU"], one["Resources"].get("GPU")) for one in ray.nodes()])
print("answer", ray.get(task.remote()))
"""


def test_the_published_sdl_runs_a_job(host):
    run = host.run(PUBLISHED_SDL)
    run.wait_for("RAY_AUTH_TOKEN_PATH")
    job = host.start(["sh", "-ec", run.stdout + 'exec ray job submit -- python -c "$0"', PROGRAM])
    assert job.wait() == 0
    assert "nodes [(5.0, 1.0), (5.0, 1.0)]" in job.stdout
    assert "answer 42" in job.stdout
