"""Follows docs/tutorial.md, command by command."""

import json
import re
import shutil

from harness.programs import HELIO, KUBERNETES_BIN, RAY_BIN, ROOT, SYSTEM_PATH, TOOLS
from harness.testbed import offer_volume

WHEELS = TOOLS / "tutorial-wheels"


def steps():
    """Each block of commands, with the lines that the block after it shows."""
    text = (ROOT / "docs/tutorial.md").read_text()
    for commands, shown in re.findall(r"```sh\n([^`]*)```(?:\s*```text\n([^`]*)```)?", text):
        yield commands.splitlines(), shown.splitlines()


def test_the_tutorial(kubectl, start_operator, user, tmp_path):
    project = shutil.copytree(ROOT / "examples/reviews", user.home / "reviews")
    # No package index can be reached from here.
    shutil.copytree(WHEELS, offer_volume(kubectl, tmp_path / "volume") / ".wheels")
    offline = [{"name": "PIP_NO_INDEX", "value": "1"}, {"name": "PIP_FIND_LINKS", "value": "/data/.wheels"}]
    config = {"apiVersion": "config.ray.io/v1alpha1", "kind": "Configuration", "enableLeaderElection": False}
    (tmp_path / "config.json").write_text(json.dumps({**config, "defaultContainerEnvs": offline}))
    start_operator(f"--config={tmp_path}/config.json")
    path = f"{HELIO.parent}:{RAY_BIN}:{KUBERNETES_BIN}:{SYSTEM_PATH}"
    setup = [f"cd {project}", f"export PIP_NO_INDEX=1 PIP_FIND_LINKS={WHEELS}"]
    server = None

    for commands, shown in steps():
        output = ""
        for line in commands:
            if line.startswith("export "):
                setup.append(line)
                continue
            if server and not line.startswith("curl "):
                server.interrupt()
                server = None
            script = "; ".join([*setup, f"exec {line}"])
            command = user.start("-c", script, program="/bin/bash", path=path)
            if line.endswith("# runs until Ctrl-C"):
                command.wait_for(shown[-1])
                server = command
            else:
                assert command.wait() == (1 if line.endswith("# fails") else 0), line
            output += command.stdout + command.stderr
        for line in shown:
            assert re.search("^" + re.escape(line).replace(r"\.\.\.", ".*") + "$", output, re.MULTILINE), line
    assert not kubectl.names("rayjobs,rayservices")
