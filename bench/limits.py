"""What it costs to refuse a file that is beyond a limit."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from commands import run_helio
from harness.limits import BEYOND_LIMITS
from operators import OURS
from results import Results


def refuse(make: Callable[[], str], message: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input")
        file.write_text(make())
        result, seconds, mebibytes = run_helio("lint", file)
    if result.returncode != 1 or message not in result.stdout:
        raise RuntimeError(f"not refused as {message!r}: {result}")
    return seconds, mebibytes


def limits(results: Results, runs: int) -> None:
    for name, (make, message) in list(BEYOND_LIMITS.items()) * runs:
        seconds, mebibytes = refuse(make, message)
        results.add(f"Refusing {name}: s", OURS, seconds)
        results.add(f"Refusing {name}: MiB", OURS, mebibytes)
