"""helio run with no manifest, on this machine."""

import os
import re
import shutil
import subprocess

import pytest

from harness.programs import HELIO, ROOT, TOOLS
from harness.waiting import until

OFFLINE = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(TOOLS / "tutorial-wheels")}


def finished(host, *arguments, code=0, **variables):
    run = host.start([HELIO, *arguments], **variables)
    assert run.wait() == code
    return run


@pytest.mark.long
def test_a_kept_cluster_runs_edited_code_and_goes_when_it_is_idle(host):
    home = host.folder / "home"
    project = home / "project"
    project.mkdir()
    (project / "pyproject.toml").write_text('[project]\ndependencies = ["snowballstemmer", "ray>=2"]\n')
    code = """
import os, ray, snowballstemmer
stem = ray.get(ray.remote(lambda: snowballstemmer.stemmer("english").stemWord("WORD")).remote())
open("out", "w").write(stem)
print("got", stem, os.environ["KEY"], "on", ray.get_runtime_context().get_node_id())
"""

    def run(word, *flags):
        (project / "main.py").write_text(code.replace("WORD", word))
        command = [
            "run",
            "--name=sweep",
            "--working-dir=project",
            "--secret=KEY",
            *flags,
            "--",
            "python main.py",
        ]
        done = finished(host, *command, KEY="not to be shown", **OFFLINE)
        return re.search(r"got (\w+) \*\*\* on (\w+)", done.stdout).groups(), done.stderr

    (stem, node), said = run("running", "--keep=1h")
    assert (stem, "Dependencies come from pyproject.toml" in said) == ("run", True)
    result, said = run("walking", "--keep=1h")
    assert (result, "Installing" in said) == (("walk", node), False)
    going = host.start(
        [HELIO, "run", "--name=sweep", "--keep=1h", "--working-dir=project", "--", "echo up; sleep 600"],
        **OFFLINE,
    )
    going.wait_for("up\n")
    assert (
        "has not ended"
        in finished(host, "run", "--name=sweep", "--working-dir=project", "--", "true", code=1).stderr
    )
    going.kill()
    assert (
        "has not ended"
        in finished(host, "run", "--name=sweep", "--working-dir=project", "--", "true", code=1).stderr
    )
    assert run("talking", "--keep=2s", "--replace")[0][1] != node
    assert [file.read_text() for file in sorted(home.glob("helio-outputs/*/out"))] == ["run", "walk", "talk"]
    until(lambda: host.processes() == [], "the idle cluster to stop")

    run("jumping", "--keep=1h")
    finished(host, "delete", "--on=local", "sweep")
    until(lambda: host.processes() == [], "the cluster to stop")


@pytest.mark.long
def test_reload_follows_edits_and_survives_a_mistake(host):
    project = shutil.copytree(ROOT / "examples/greeter", host.folder / "greeter")
    run = host.run(project / "service.yaml", "--reload")
    run.wait_for("/greet")
    code = (project / "greeter.py").read_text()
    (project / "greeter.py").write_text("import absent")
    run.wait_for("No module named 'absent'")
    (project / "greeter.py").write_text(code.replace("'world'", "'everyone'"))
    until(lambda: host.shell("curl -s http://127.0.0.1:8000/greet") == "Hello, everyone!", "the new code")


@pytest.mark.parametrize("path", ["/helio-test/data", "/usr/share/helio-test", "/mnt"])
def test_an_ordinary_user_gets_a_mount_that_nobody_else_sees(host, path):
    folder = host.scratch / "data"
    folder.mkdir()
    for shared in (host.scratch, folder):
        shared.chmod(0o777)
    program = shutil.copy(HELIO, host.scratch)
    guard = ["process-guard", "--mount", folder, path, "/bin/sh", "-c", f"id -u >{path}/uid; pwd >{path}/pwd"]
    user = os.geteuid() or 65534
    if subprocess.call(["unshare", "--map-root-user", "--mount", "true"], user=user) != 0:
        pytest.skip("this host gives ordinary users no namespaces")
    with subprocess.Popen(
        guard, executable=program, user=user, cwd=host.scratch, stdin=subprocess.PIPE
    ) as process:
        assert process.wait() == 0
    assert ((folder / "uid").read_text(), (folder / "pwd").read_text()) == (f"{user}\n", f"{host.scratch}\n")
    assert not os.path.exists(f"{path}/uid")
