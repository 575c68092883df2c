"""Shows that the simulation can fail: takes each safeguard out in turn, and expects it to be missed.

The sources stay as they are. A changed copy of one is compiled, and linked ahead of the libraries.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Safeguard(NamedTuple):
    name: str
    source: str
    code: str
    without: str
    scenario: str = "OfClustersAndJobs"


SAFEGUARDS = [
    Safeguard(
        "the UID precondition",
        "src/operator/executor.cc",
        "co_await ports_.api.remove(ref, std::move(resource_version));",
        "co_await [&] { auto any = ref; any.uid.clear(); return ports_.api.remove(any, {}); }();",
    ),
    Safeguard("the stale-cache guard", "src/operator/executor.cc", "caches_.assume(created);", ""),
    Safeguard(
        "the record made before submission",
        "src/plan/job/running.cc",
        "bound = pass.bind_to(report.session);",
        "bound = report.session;",
    ),
    Safeguard(
        "the lease check before a write to Ray",
        "src/operator/ray/head_access.cc",
        "&& !leads_()",
        "&& false",
    ),
    Safeguard(
        "the limit on repeated writes",
        "src/operator/executor.cc",
        "check_repeats(owner, action, outcome);",
        "",
        "OfWebhooks",
    ),
]


def build_without(safeguard: Safeguard, build: Path, folder: Path) -> Path:
    source = ROOT / safeguard.source
    text = source.read_text()
    if text.count(safeguard.code) != 1:
        sys.exit(f"{safeguard.source} no longer has {safeguard.name} as {safeguard.code!r}")
    copy, compiled, program = folder / source.name, folder / "changed.o", folder / "sim_tests"
    copy.write_text(text.replace(safeguard.code, safeguard.without))

    # The file is compiled with its neighbours, so the copy takes its place among them.
    entries = json.loads((build / "compile_commands.json").read_text())
    entry = next(one for one in entries if f'"{source}"' in Path(one["file"]).read_text())
    unity = folder / "unity.cc"
    unity.write_text(Path(entry["file"]).read_text().replace(str(source), str(copy)))
    compiler = shlex.split(entry["command"].split(" -o ")[0])
    subprocess.run([*compiler, "-w", "-o", compiled, "-c", unity], check=True)
    steps = subprocess.check_output(
        ["ninja", "-C", build, "-t", "commands", "-s", "tests/sim_tests"], text=True
    )
    link = steps.split("&&")[1].replace("-o tests/sim_tests", f"{compiled} -o {program}")
    subprocess.run(shlex.split(link), cwd=build, check=True)
    return program


def main() -> int:
    unnoticed = 0
    for safeguard in SAFEGUARDS:
        with tempfile.TemporaryDirectory() as folder:
            program = build_without(safeguard, Path(sys.argv[1]).resolve(), Path(folder))
            command = [str(program), f"--gtest_filter=Simulation.{safeguard.scenario}"]
            lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
        at = next((at for at, line in enumerate(lines) if line.startswith("Replay with")), 0)
        finding = f"{lines[at - 1]} ({lines[at].split()[2]})" if at else "NOT NOTICED"
        print(f"Without {safeguard.name}: {finding}", flush=True)
        unnoticed += not at
    return unnoticed


if __name__ == "__main__":
    sys.exit(main())
