"""Measures Heliostat, a floor with no operator, and KubeRay if KUBERAY_BIN and KUBERAY_CRDS name it."""

import argparse
from pathlib import Path

import chart
import one_job
import scale
from apiserver import listing
from commands import commands
from console import console
from history import history
from iteration import iteration
from limits import limits
from recorder import recorder
from results import Results
from running_jobs import running_jobs
from soak import soak
from tls import tls

PARTS = {
    "job": one_job.one_job,
    "iteration": iteration,
    "tls": tls,
    "crowded": scale.crowded,
    "clusters": scale.clusters,
    "large": scale.large,
    "fleet": scale.fleet,
    "commands": commands,
    "running-jobs": running_jobs,
    "unrelated": scale.unrelated,
    "apiserver": listing,
    "limits": limits,
    "recorder": recorder,
    "history": history,
    "console": console,
    "soak": soak,
}
CHARTED = [
    one_job.COLD,
    one_job.WARM,
    scale.CROWDED,
    *(one.format(200) for one in (scale.READY, scale.MEMORY, scale.CPU)),
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; if none, all but the last"
    )
    parser.add_argument(
        "--runs",
        type=int,
        default=3,
        help="of job, iteration, tls, crowded, clusters, commands, limits and history; the others run once",
    )
    parser.add_argument("--chart", type=Path, default=Path("build/speed.svg"), help="where to draw it")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    results = Results()
    try:
        for name in options.parts or list(PARTS)[:-1]:
            PARTS[name](results, options.runs)
    finally:
        print(results.table())
        options.chart.write_text(chart.svg(results, CHARTED))


if __name__ == "__main__":
    main()
