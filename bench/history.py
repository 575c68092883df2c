"""What the history costs a job, and how fast a large one answers. It is measured inside the test cluster."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

from api import JOBS, Api, Watch
from harness.kubernetes import Kubectl
from harness.manifests import RAY_VERSION, cluster_spec, group, ray_job, workers
from harness.programs import HELIO, RAY_BIN, SYSTEM_PATH, helio
from harness.waiting import until
from one_job import SIZE
from operators import OURS
from real_pods import NAMESPACE, install, measure_on_real_pods, report
from results import Results

RUNS = 100_000
# It keeps both cores busy, so whatever the recording costs is taken from the job.
BUSY_JOB = """python - <<'END'
import ray
@ray.remote
def work(number):
    print("part", number, sum(n * n for n in range(3_000_000)))
ray.get([work.remote(number) for number in range(200)])
END"""
JOB = ray_job(
    "j", BUSY_JOB, cluster_spec(workers(1, container=SIZE), head=group(SIZE), rayVersion=RAY_VERSION)
)
PLACES = ("on Pods", "on one machine")


def write_history(store: Path, scope: str) -> None:
    """100,000 runs in the documented layout. The oldest has a log of 1 GiB."""
    now = datetime.now(timezone.utc)
    for number in range(RUNS):
        folder = store / f"v1/{scope}/runs/run-{number:012x}"
        folder.mkdir(parents=True)
        at = (now - timedelta(seconds=10 * (RUNS - number))).isoformat()
        record = {
            "kind": "RayJob",
            "name": f"job-{number}",
            "createdAt": at,
            "endedAt": at,
            "entrypoint": "python train.py",
        }
        record["outcome"] = "Succeeded" if number % 50 else "Failed"
        extras = {
            "labels": {"team": f"team-{number % 5000}"},
            "diagnosis": {"cause": "The job has succeeded"},
        }
        (folder / "run.json").write_text(json.dumps({**record, **extras}))
    log = store / f"v1/{scope}/runs/run-{0:012x}/logs/_driver/head"
    log.mkdir(parents=True)
    text = b"".join(b"%063d\n" % hash(str(number)) for number in range(1 << 14))
    segment = subprocess.check_output(["zstd", "-1"], input=text)
    for start in range(0, 1 << 30, len(text)):
        (log / f"{start:015}-{start + len(text):015}-0-0.zst").write_bytes(segment)


def measure_queries(place: str, flags: list[str], variables: dict[str, str]) -> None:
    def ask(*words: str) -> "subprocess.CompletedProcess[str]":
        result: subprocess.CompletedProcess[str] = helio(*words, *flags, **variables)
        return result

    until(lambda: (result := ask("history")).returncode == 0 and "rebuilt" not in result.stderr, "the index")
    queries = {
        "a list": ("history",),
        "a list of all namespaces": ("history", "-A"),
        "a list by a rare label": ("history", "--failed", "-l", "team=team-50"),
        "the tail of a log of 1 GiB": ("job", "logs", "job-0", "--tail=100"),
    }
    for name, words in list(queries.items()) * 9:
        start = time.monotonic()
        if len(ask(*words).stdout.splitlines()) < 20:
            raise RuntimeError(f"{name} gave {ask(*words)}")
        report(f"Among 100,000 runs {place}: {name}, ms", OURS, 1000 * (time.monotonic() - start))


def seconds_on_pods(kubectl: Kubectl, api: Api, is_recorded: bool) -> float:
    home = Kubectl(kubectl.kubeconfig, NAMESPACE)
    home("scale", "deployment", "heliostat-history", f"--replicas={int(is_recorded)}")
    until(lambda: len(home.names("pods")) == 1 + is_recorded, "the recorder")
    until(
        lambda: not is_recorded or helio("history", KUBECONFIG=str(kubectl.kubeconfig)).returncode == 0,
        "its answer",
    )
    with closing(Watch(api, JOBS, lambda job: job.get("status", {}).get("jobDeploymentStatus"))) as jobs:
        start = time.monotonic()
        api.create(JOB)
        seconds = jobs.until(lambda found: found.get("j") == "Complete") - start
    kubectl("delete", "rayjob", "j")
    until(lambda: not kubectl.names("pods"), "its Pods to go")
    return seconds


def seconds_here(folder: Path, is_recorded: bool) -> float:
    variables = {
        "PATH": f"{RAY_BIN}:{SYSTEM_PATH}",
        "HOME": str(folder),
        "HELIO_HISTORY": "on" if is_recorded else "off",
    }
    start = time.monotonic()
    subprocess.run(
        [HELIO, "run", "-"],
        input=json.dumps(JOB),
        text=True,
        env=variables,
        cwd=folder,
        check=True,
        capture_output=True,
    )
    return time.monotonic() - start


def measure_inside(runs: int, folder: Path) -> None:
    kubectl = Kubectl(Path(os.environ["KUBECONFIG"]))
    scope = "default." + kubectl.get("namespace", "default")["metadata"]["uid"]
    write_history(folder / "volume/store", scope)
    install(kubectl, folder / "volume")
    measure_queries("on Kubernetes", [], {"KUBECONFIG": str(kubectl.kubeconfig)})
    write_history(folder / "data/heliostat", "local")
    measure_queries("on one machine", ["--on=local"], {"XDG_DATA_HOME": str(folder / "data")})
    shutil.rmtree(folder / "data")
    api = Api(kubectl)
    for place in PLACES:
        for run in range(runs):
            seconds = {}
            # The order alternates, so that a drift in the machine's speed favours neither.
            for is_recorded in (run % 2 == 0, run % 2 == 1):
                is_here = place == PLACES[1]
                seconds[is_recorded] = (
                    seconds_here(folder, is_recorded)
                    if is_here
                    else seconds_on_pods(kubectl, api, is_recorded)
                )
            report(f"A busy job {place}, without history, s", OURS, seconds[False])
            report(f"A busy job {place}: with history ÷ without", OURS, seconds[True] / seconds[False])


def history(results: Results, runs: int) -> None:
    measure_on_real_pods(__file__, results, runs)


if __name__ == "__main__":
    measure_inside(int(sys.argv[1]), Path(sys.argv[2]))
