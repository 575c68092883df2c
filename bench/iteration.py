"""What an ML engineer waits for, with `helio run` and with Ray's own commands. History is on.

All of it is measured inside the test cluster, whose network is closed.
"""

import json
import os
import secrets
import shlex
import subprocess
import sys
import time
from pathlib import Path

from harness.kubernetes import Kubectl
from harness.manifests import example
from harness.programs import HELIO, RAY_BIN, ROOT, SYSTEM_PATH
from one_job import SETTLING_SECONDS, token_of
from operators import BY_HAND, OURS
from real_pods import install, measure_on_real_pods, report
from results import Results

PRIMES = "examples/primes.yaml on one machine, s"
EDIT = "Edited code {}, of {:,} files: until its first line, s"
FILE_COUNTS = (3, 10_000)
PLACES = {"local": "on one machine", "kubernetes": "on Kubernetes"}


def users_variables(home: Path) -> dict[str, str]:
    # Without this file, a Ray head asks cloud metadata services where it runs.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    own = {"PATH": f"{RAY_BIN}:{SYSTEM_PATH}", "HOME": str(home), "USER": "bench", "PYTHONUNBUFFERED": "1"}
    return {**own, "KUBECONFIG": os.environ["KUBECONFIG"]}


def seconds_to_run(
    command: list[str], folder: Path, variables: dict[str, str], line: str
) -> tuple[float, float]:
    """Until a line that starts with `line`, and until the command has ended."""
    time.sleep(SETTLING_SECONDS)
    start, shown_after, output = time.monotonic(), None, ""
    with subprocess.Popen(
        command, cwd=folder, env=variables, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as running:
        for one in running.stdout or ():
            output += one
            if shown_after is None and one.startswith(line):
                shown_after = time.monotonic() - start
    if running.returncode != 0 or shown_after is None:
        raise RuntimeError(f"{shlex.join(command)} printed:\n{output}")
    return shown_after, time.monotonic() - start


def primes(runs: int, home: Path) -> None:
    """By hand, the time to stop Ray is left out: its processes end with their PID namespace."""
    (home / "primes.sh").write_text(example("primes.yaml")["spec"]["entrypoint"])
    worker = "ray start --address 127.0.0.1:6379 --num-cpus 1 --dashboard-agent-listen-port"
    script = f"""ray start --head --num-cpus 0 --temp-dir {home}/ray --disable-usage-stats
        {worker} 52366
        {worker} 52367
        ray job submit -- bash {home}/primes.sh"""
    commands = {
        OURS: [str(HELIO), "run", str(ROOT / "examples/primes.yaml")],
        BY_HAND: ["unshare", "--pid", "--fork", "--mount-proc", "bash", "-ec", script],
    }
    variables = {**users_variables(home), "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(16)}
    for who, command in list(commands.items()) * runs:
        answer = "3,001,134 primes below 50,000,000, counted by 2 workers"
        report(PRIMES, who, seconds_to_run(command, home, variables, answer)[1])


def write_project(folder: Path, files: int) -> None:
    """Each file is 4 KiB of Python, and there are 50 in a folder."""
    for number in range(files - 1):
        file = folder / f"package_{number // 50}/module_{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(f"def f_{number}_{n}(x):\n    return x * {n} + 1\n\n\n" for n in range(100)))


def way_to_kept_cluster(target: str, home: Path, kubectl: Kubectl) -> dict[str, str]:
    if target == "local":
        record = json.loads(next(home.glob(".cache/*/kept/*/kept/record.json")).read_text())
        url, token = record["url"], record["token"]
    else:
        status = kubectl.status("rayjob", "kept")
        url, token = f"http://{status['dashboardURL']}", token_of(kubectl, status["rayClusterName"])
    return {"RAY_API_SERVER_ADDRESS": url, "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token}


def edits(target: str, runs: int, home: Path, kubectl: Kubectl) -> None:
    """Both commands use the same cluster, in turns."""
    variables = users_variables(home)
    ours = [str(HELIO), "run", "--on", target, "--name", "kept", "--keep", "10m", "--", "python", "main.py"]
    theirs = ["ray", "job", "submit", "--working-dir", ".", "--", "python", "main.py"]

    def edit_and_run(command: list[str], folder: Path, more_variables: dict[str, str]) -> float:
        line = f"edit {secrets.token_hex(4)}"
        (folder / "main.py").write_text(f"import time\nprint({line!r})\ntime.sleep(2)\n")
        return seconds_to_run(command, folder, {**variables, **more_variables}, line)[0]

    for files in FILE_COUNTS:
        folder, measure = home / f"{target}-{files}", EDIT.format(PLACES[target], files)
        write_project(folder, files)
        edit_and_run(ours, folder, {})
        way = way_to_kept_cluster(target, home, kubectl)
        for _ in range(runs):
            report(measure, OURS, edit_and_run(ours, folder, {}))
            report(measure, BY_HAND, edit_and_run(theirs, folder, way))
        name = "kept" if target == "local" else "rayjob/kept"
        subprocess.run(
            [HELIO, "delete", name, "--on", target], env=variables, check=True, capture_output=True
        )


def measure_inside(runs: int, folder: Path) -> None:
    kubectl = Kubectl(Path(os.environ["KUBECONFIG"]))
    primes(runs, folder)
    edits("local", runs, folder, kubectl)
    install(kubectl, folder / "volume")
    edits("kubernetes", runs, folder, kubectl)


def iteration(results: Results, runs: int) -> None:
    measure_on_real_pods(__file__, results, runs)


if __name__ == "__main__":
    measure_inside(int(sys.argv[1]), Path(sys.argv[2]))
