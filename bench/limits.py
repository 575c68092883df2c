"""What it costs to refuse a file that is beyond a limit."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.limits import BEYOND_LIMITS
from harness.programs import HELIO
from operators import OURS
from results import Results


def refuse(make: Callable[[], str], message: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        file, costs = Path(folder, "input"), Path(folder, "costs")
        file.write_text(make())
        # A child of this process would start with its peak of memory.
        timed = ["time", "-q", "-f", "%e %M", "-o", str(costs), str(HELIO), "lint", str(file)]
        result = subprocess.run(timed, capture_output=True, text=True)
        if result.returncode != 1 or message not in result.stdout:
            raise RuntimeError(f"not refused as {message!r}: {result}")
        seconds, kibibytes = map(float, costs.read_text().split())
    return seconds, kibibytes / 1024


def limits(results: Results, runs: int) -> None:
    for name, (make, message) in list(BEYOND_LIMITS.items()) * runs:
        seconds, mebibytes = refuse(make, message)
        results.add(f"Refusing {name}: s", OURS, seconds)
        results.add(f"Refusing {name}: MiB", OURS, mebibytes)
