"""helio exec, cp, suspend, resume and session --open, and progress on a terminal."""

import os
import subprocess

import pytest

from harness.manifests import cluster_spec, ray_cluster, workers
from harness.programs import SYSTEM_PATH
from harness.ray import WORKERS
from harness.terminal import Terminal
from harness.waiting import until

pytestmark = pytest.mark.long


@pytest.fixture
def _cluster(kubectl, start_operator):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1))))
    kubectl.wait_until_ready("c")


@pytest.mark.usefixtures("_cluster")
def test_exec(kubectl, user):
    result = user.attempt("exec", "c", "--", "sh", "-c", "tr a b; echo oops >&2; exit 3", stdin="a" * 300_000)
    assert (result.returncode, result.stdout, result.stderr) == (3, "b" * 300_000, "oops\n")
    assert user("exec", "c", "--", "echo", "two  words", "$HOME&") == "two  words $HOME&\n"
    (worker,) = kubectl.names("pods", WORKERS)
    assert user("exec", "c", "--node", worker, "--", "hostname") == worker + "\n"
    assert worker in user.refused("exec", "c", "--node=absent", "--", "true")

    with Terminal(user.line(["exec", "c"])) as terminal:
        terminal.wait_for("$ ")
        terminal.resize(41, 123)
        terminal.type("while :; do stty size; sleep 0.1; done\n")
        terminal.wait_for("41 123")
        terminal.type("\x03")
        until(lambda: terminal.screen().endswith("$ "), "the prompt")
        terminal.type("exit 7\n")
        assert (terminal.wait(), terminal.echoes()) == (7, True)


@pytest.mark.usefixtures("_cluster")
def test_cp_there_and_back(user):
    files = {"large.bin": os.urandom(5 << 20), "a b/ü $x.txt": b"text", "empty": b"", "run.sh": b"true"}
    for name, content in files.items():
        user.write(f"from/{name}", "").write_bytes(content)
    (user.home / "from/run.sh").chmod(0o755)
    (user.home / "from/nothing").mkdir()
    (user.home / "from/loop").symlink_to(".")
    assert "neither files nor folders: loop" in user.attempt("cp", "from", "c:/tmp").stderr
    user("cp", "c:/tmp/from", "back")
    back = user.home / "back"
    assert {str(one.relative_to(back)): one.read_bytes() for one in back.rglob("*") if one.is_file()} == files
    assert os.access(back / "run.sh", os.X_OK)
    assert (back / "nothing").is_dir()

    user("cp", "from/run.sh", "c:renamed")
    user("cp", "c:renamed", ".")
    assert (user.home / "renamed").read_text() == "true"
    assert "/absent: No such file" in user.refused("cp", "c:/absent", ".")
    assert "/etc/large.bin: Permission denied" in user.refused("cp", "from/large.bin", "c:/etc/")


@pytest.mark.usefixtures("_cluster")
def test_the_link_of_session_open_logs_one_browser_in(kubectl, user):
    curl = f"curl --noproxy '*' -sL -b {user.home}/cookies -c {user.home}/cookies"
    browser = user.write("browser", f'#!/bin/sh\n{curl} "$1" >/dev/null && echo "$1" >{user.home}/opened\n')
    browser.chmod(0o755)
    user.export(BROWSER=browser)
    session = user.start("session", "c", "--open", path=SYSTEM_PATH)
    link = until(
        lambda: (user.home / "opened").exists() and (user.home / "opened").read_text().strip(), "a link"
    )

    def fetch(command):
        return subprocess.check_output([*kubectl.prefix, "sh", "-c", command], text=True)

    assert fetch(f"{curl} http://127.0.0.1:8265/api/jobs/") == "[]"
    assert "Unauthorized" in fetch("curl --noproxy '*' -s http://127.0.0.1:8265/api/jobs/")
    token = user("get", "token", "c")
    assert token not in fetch(f"curl --noproxy '*' -si {link}") + session.stdout + session.stderr


def test_a_terminal_shows_progress_and_a_kept_cluster_can_be_suspended(kubectl, start_operator, user):
    start_operator()
    user.enter_project(main="import os; open('out', 'wb').write(os.urandom(30 << 20))")
    (user.folder / "large.bin").write_bytes(os.urandom(30 << 20))
    run = ["run", "--on=kubernetes", "--name=j", "--keep=1h", "--worker-replicas=0", "--", "python main.py"]
    with Terminal(user.line(run)) as terminal:
        assert terminal.wait() == 0
        shown = [line.split("\r")[0] for line in terminal.screen().split("\r\x1b[K")[1:]]
    for progress in ("Uploading: ", "is starting Ray", "Downloading the output files: "):
        assert any(progress in line and "helio:" not in line for line in shown), progress

    assert user("suspend", "rayjob/j").startswith("Suspended raycluster j-")
    until(lambda: not kubectl.names("pods", "ray.io/is-ray-node"), "the Pods to go")
    user("resume", "rayjob/j")
    until(lambda: user.attempt("exec", "rayjob/j", "--", "true").returncode == 0, "a new head")
