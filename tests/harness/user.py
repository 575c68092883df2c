"""The command line, as someone with a kubeconfig and nothing on their PATH runs it."""

import json
import signal
import subprocess

import psutil

from harness.background import Background
from harness.programs import HELIO


class Command(Background):
    def interrupt(self):
        """As Ctrl-C does. Returns the exit code."""
        started = psutil.Process(self.process.pid)
        # Inside the test cluster, the program is a child of the process that entered it.
        [*started.children(), started][0].send_signal(signal.SIGINT)
        return self.wait()


class User:
    def __init__(self, kubectl, home):
        self.kubectl, self.home, self.started = kubectl, home, []
        self.folder, self.variables = home, []
        config = json.loads(kubectl("config", "view", "--raw", "-o", "json"))
        config["contexts"][0]["context"]["namespace"] = kubectl.namespace
        (home / ".kube").mkdir()
        (home / ".kube/config").write_text(json.dumps(config))

    def line(self, arguments, program=HELIO, path=""):
        bare = [
            "env",
            "--default-signal",
            "-i",
            "-C",
            self.folder,
            f"HOME={self.home}",
            f"PATH={path}",
            *self.variables,
        ]
        return list(map(str, [*self.kubectl.prefix, *bare, program, *arguments]))

    def attempt(self, *arguments, stdin="", **options):
        command = self.line(arguments, **options)
        return subprocess.run(command, input=stdin, capture_output=True, errors="replace", timeout=600)

    def __call__(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refused(self, *arguments):
        """Returns the complaint."""
        result = self.attempt(*arguments)
        assert result.returncode != 0, result.stdout
        return result.stderr

    def start(self, *arguments, **options):
        name = f"command-{len(self.started)}"
        self.started.append(Command(self.line(arguments, **options), self.home, name))
        return self.started[-1]

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text if isinstance(text, str) else json.dumps(text))
        return self.home / name

    def enter_project(self, **files):
        """Later commands run in a folder with these Python files."""
        for name, text in files.items():
            self.folder = self.write(f"project/{name}.py", text).parent

    def export(self, **variables):
        """Later commands get these variables."""
        self.variables += [f"{name}={value}" for name, value in variables.items()]

    def why(self, reference):
        return json.loads(self("why", reference, "-o", "json"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for command in self.started:
            command.close()
