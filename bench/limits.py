"""What it costs to refuse a file that is beyond a limit."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.limits import BEYOND_LIMITS
from harness.programs import HELIO
from operators import OURS
from results import Results


def refuse(make: Callable[[], str]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        file, costs = Path(folder, "input"), Path(folder, "costs")
        file.write_text(make())
        # A child of this process would start with its peak of memory.
        subprocess.run(["time", "-q", "-f", "%e %M", "-o", costs, HELIO, "lint", file], capture_output=True)
        seconds, kibibytes = map(float, costs.read_text().split())
    return seconds, kibibytes / 1024


def limits(results: Results, _runs: int) -> None:
    for name, (make, _) in BEYOND_LIMITS.items():
        seconds, mebibytes = refuse(make)
        results.add(f"Refusing {name}: s", OURS, seconds)
        results.add(f"Refusing {name}: MiB", OURS, mebibytes)
