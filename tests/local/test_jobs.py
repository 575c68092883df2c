import os
import re
import signal

import pytest

from harness.manifests import EXAMPLE_RESULT, cluster_spec, group, ray_job, workers
from harness.programs import HELIO, RAY_BIN, ROOT, SYSTEM_PATH, TOOLS

MAIN = """
import json, os, ray, sys
from helper import GREETING

@ray.remote(resources={"special": 1})
def on_worker():
    print("printed by a task", flush=True)
    return GREETING, os.environ["RAY_NODE_TYPE_NAME"], os.environ["FROM_TEMPLATE"], os.environ["HOME"]

ray.init()
print(*ray.get(on_worker.remote()))
print("has", {name: ray.cluster_resources()[name] for name in ("CPU", "GPU", "special")})
print("files", sorted(set(os.listdir()) - {"__pycache__"}), os.access("tool.sh", os.X_OK), flush=True)
sys.stdout.buffer.write(b"not UTF-8: \\xff\\n")
"""

ENDLESS = "trap 'echo asked to stop; exit' TERM; echo job $((6 * 7)); while :; do sleep 0.1; done"


def test_the_example_runs_on_two_workers(host):
    run = host.run(ROOT / "examples/primes.yaml")
    assert run.wait() == 0
    assert EXAMPLE_RESULT in run.stdout.splitlines()
    assert not host.processes()
    assert not list(host.scratch.iterdir())


def test_local_code_and_the_whole_entrypoint_run_inside_ray_and_give_their_exit_code(host):
    code = host.folder / "code"
    code.mkdir()
    files = {
        "main.py": MAIN,
        "helper.py": "GREETING = 'hello'",
        "tool.sh": "",
        "big.bin": "",
        ".rayignore": "*.bin",
    }
    for name, text in files.items():
        (code / name).write_text(text)
    (code / "tool.sh").chmod(0o755)
    container = {
        "env": [{"name": "FROM_TEMPLATE", "value": "set"}],
        "resources": {"limits": {"cpu": "600", "nvidia.com/gpu": 1}},
    }
    params = {"resources": r'"{\"special\": 3}"'}
    spec = cluster_spec(
        workers(2, container=container, pod={"nodeSelector": {"a": "b"}}, rayStartParams=params)
    )
    entrypoint = "python main.py && echo 'a  b' \"in $RAY_NODE_TYPE_NAME\" && exit 7"

    run = host.run(
        ray_job("j", entrypoint, spec, runtimeEnvYAML="working_dir: code"),
        "--ray",
        RAY_BIN / "ray",
        PATH=SYSTEM_PATH,
    )

    assert run.wait() == 7
    assert {
        f"hello workers set {host.variables['HOME']}",
        "has {'CPU': 1201.0, 'GPU': 2.0, 'special': 6.0}",
        "files ['.rayignore', 'helper.py', 'main.py', 'tool.sh'] True",
        "not UTF-8: \ufffd",
        "a  b in headgroup",
    } <= set(run.stdout.splitlines())
    assert run.stdout.count("printed by a task") <= 1
    assert run.stderr.count("nodeSelector") == run.stderr.count("image") == 1
    assert "warning: spec.rayClusterSpec: asks for 1201 CPUs" in run.stderr


def test_ctrl_c_stops_the_job_and_leaves_nothing(host):
    run = host.run(ray_job("j", ENDLESS))
    run.wait_for("job 42")
    os.killpg(run.process.pid, signal.SIGINT)
    assert run.wait() == 130
    assert "asked to stop" in run.stdout.splitlines()
    assert not host.processes()


def test_a_node_that_cannot_start_ends_the_run_with_its_own_words(host):
    run = host.run(ray_job("j", "true", cluster_spec(head=group(rayStartParams={"no-such-flag": "1"}))))
    assert run.wait() == 1
    assert "j-head exited with code 2" in run.stderr
    # Click's punctuation depends on its version.
    assert re.search("No such option:? '?--no-such-flag", run.stderr)


@pytest.mark.long
def test_a_failed_job_is_retried_up_to_its_backoff_limit(host):
    runs = host.folder / "runs"
    assert host.run(ray_job("j", f"echo ran >>{runs}; exit 3", backoffLimit=1)).wait() == 3
    assert runs.read_text() == "ran\nran\n"


@pytest.mark.long
def test_a_job_ends_at_its_deadline(host):
    run = host.run(ray_job("j", ENDLESS, activeDeadlineSeconds=25))
    assert run.wait() == 124
    assert "passed its activeDeadlineSeconds" in run.stderr
    assert not host.processes()


@pytest.mark.long
def test_without_ray_on_path_it_is_installed_once(host):
    offline = {"PATH": SYSTEM_PATH, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(TOOLS / "wheels")}
    together = [host.run(ROOT / "examples/word-count/job.yaml", **offline) for _ in range(2)]
    assert [run.wait() for run in together] == [0, 0]
    assert sorted(run.stderr.count("Installing Ray 2.61.0") for run in together) == [0, 1]
    assert any("Successfully installed" in run.stderr for run in together)
    assert all("\nray: " in run.stdout for run in together)

    absent = host.run(ray_job("j", "true", cluster_spec(rayVersion="0.0.99")), **offline)
    assert absent.wait() == 1
    assert "pip could not install Ray 0.0.99" in absent.stderr


@pytest.mark.parametrize(("minor", "chosen"), [(9, "python3.12"), (15, "python3.12"), (11, "python3")])
def test_ray_is_installed_with_a_python_that_it_supports(host, tmp_path, minor, chosen):
    for name in ("python3", "python3.10", "python3.12"):
        (tmp_path / name).write_text(f'#!/bin/sh\n[ "$1" = -I ] && echo {minor}\n')
        (tmp_path / name).chmod(0o755)
    job = host.start(["env", f"PATH={tmp_path}", HELIO, "run", ROOT / "examples/primes.yaml"])
    assert job.wait() == 1
    assert f"{tmp_path / chosen} cannot make a virtual environment" in job.stderr
