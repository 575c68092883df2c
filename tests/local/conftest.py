"""A host in a network namespace of its own, whose only neighbour forwards nothing. Ray runs nowhere else."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from harness.background import Background
from harness.programs import HELIO, RAY_BIN, SYSTEM_PATH

AS_USER = os.geteuid() != 0


class Namespace:
    def __init__(self, command):
        # It ends with its standard input, and so with this process.
        self.holder = subprocess.Popen(
            [*command, "sh", "-c", "echo; exec cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        if not self.holder.stdout.readline():
            pytest.skip("the tests of `helio run` need root or unprivileged user namespaces")
        user = ["--user", "--preserve-credentials"] if AS_USER else []
        self.enter = ["nsenter", f"--target={self.holder.pid}", *user, "--net"]

    def shell(self, script):
        return subprocess.check_output(
            [*self.enter, "sh", "-ec", script], text=True, env={"PATH": SYSTEM_PATH}
        )


class Host(Namespace):
    address, gateway, bystander = "192.0.2.1", "192.0.2.2", "192.0.2.3"

    def __init__(self, folder):
        super().__init__(["unshare", *(["--map-root-user"] if AS_USER else []), "--net"])
        self.folder, self.started = folder, []
        self.neighbour = Namespace([*self.enter, "unshare", "--net"])
        self.shell(f"""
            ip link set lo up
            ip link add lan type veth peer name lan netns {self.neighbour.holder.pid}
            ip link set lan addrgenmode none
            ip addr add {self.address}/24 dev lan
            ip link set lan up
            ip route add default via {self.gateway}""")
        self.neighbour.shell(f"""
            ip link set lan addrgenmode none
            ip addr add {self.gateway}/24 dev lan
            ip addr add {self.bystander}/24 dev lan
            ip link set lan up""")
        (folder / "home").mkdir()
        self.scratch = Path(tempfile.mkdtemp(prefix="t", dir="/tmp"))
        self.variables = {
            "PATH": f"{RAY_BIN}:{SYSTEM_PATH}",
            "HOME": str(folder / "home"),
            "TMPDIR": str(self.scratch),
        }

    def start(self, command, namespace=None, **variables):
        command = [*(namespace or self).enter, *command]
        process = Background(
            command,
            self.folder,
            f"process-{len(self.started)}",
            env={**self.variables, **variables},
            cwd=self.folder / "home",
            start_new_session=True,
        )
        self.started.append(process)
        return process

    def run(self, manifest, *flags, **variables):
        if isinstance(manifest, dict):
            path = self.folder / f"manifest-{len(self.started)}.json"
            path.write_text(json.dumps(manifest))
            manifest = path
        return self.start([HELIO, "run", manifest, *flags], **variables)

    def processes(self):
        """All that run here. Ray overwrites its processes' environments, so they are told by namespace."""
        here, found = os.readlink(f"/proc/{self.holder.pid}/ns/net"), []
        for process in psutil.process_iter():
            with suppress(OSError):
                if process.pid != self.holder.pid and os.readlink(f"/proc/{process.pid}/ns/net") == here:
                    found.append(process)
        return found

    def close(self):
        for process in self.started:
            process.close()
        # A kept cluster would stay, and its folder tells it to stop.
        shutil.rmtree(self.folder / "home/.cache/heliostat/kept", ignore_errors=True)
        for namespace in (self.neighbour, self):
            namespace.holder.communicate()
        shutil.rmtree(self.scratch, ignore_errors=True)


@pytest.fixture
def host(tmp_path):
    made = Host(tmp_path)
    yield made
    made.close()
