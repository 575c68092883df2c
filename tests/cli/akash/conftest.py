import json
import subprocess

import pytest

from harness.akash_stand_in.console import KEY
from harness.akash_stand_in.servers import standing_in
from harness.akash_stand_in.workloads import Stuck
from harness.background import Background
from harness.manifests import cluster_spec, ray_job, workers
from harness.programs import HELIO, helio


class Tenant:
    """Somebody with an API key, in a project's folder that has a job.yaml."""

    def __init__(self, home, variables):
        self.home, self.folder, self.started, self.printed = home, home / "project", [], ""
        self.variables = {**variables, "HOME": str(home)}
        self.folder.mkdir()
        gpu = {"resources": {"limits": {"cpu": 1, "memory": "4Gi", "nvidia.com/gpu": 1}}}
        self.write_job(cluster=cluster_spec(workers(2, container=gpu)))

    def write_job(self, **spec):
        (self.folder / "job.yaml").write_text(json.dumps(ray_job("train", "python train.py", **spec)))

    def __call__(self, *arguments, stdin=b"", **variables):
        result = helio(*arguments, stdin=stdin, cwd=self.folder, **{**self.variables, **variables})
        self.printed += result.stdout + result.stderr
        return result

    def run(self, *flags, **options):
        return self("run", "job.yaml", "--on", "akash", *flags, **options)

    def start(self, *flags, file="job.yaml"):
        command = [HELIO, "run", file, "--on", "akash", *flags]
        name = f"command-{len(self.started)}"
        self.started.append(Background(command, self.home, name, cwd=self.folder, env=self.variables))
        return self.started[-1]

    def on_terminal(self):
        settings = [f"{name}={value}" for name, value in self.variables.items()]
        return [
            "setsid",
            "-wc",
            "env",
            "-i",
            "-C",
            self.folder,
            *settings,
            HELIO,
            "run",
            "job.yaml",
            "--on",
            "akash",
        ]

    def leases(self, *flags):
        result = self("akash", "list", "-o", "json", *flags)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)


@pytest.fixture
def console(tmp_path_factory):
    """Its providers never get Ray started. tests/pods/akash has those that do."""
    with standing_in(tmp_path_factory.getbasetemp(), Stuck) as one:
        yield one


@pytest.fixture
def tenant(console, tmp_path):
    one = Tenant(tmp_path, console.variables)
    yield one
    for command in one.started:
        command.close()
    assert KEY not in one.printed
    assert subprocess.run(["grep", "-rlF", "--exclude-dir=project", KEY, tmp_path]).returncode == 1
