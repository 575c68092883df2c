"""Finds the files that a job created or changed in its working directory. It runs there, as a job of its own.

The dashboard serves only what is in Ray's log folder, so they are offered there: the small ones in one tar
file, and the large ones as links, which take no disk space.
"""

import fcntl
import io
import json
import os
import re
import shutil
import signal
import stat
import sys
import tarfile
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

LARGE_BYTES = 1 << 20
SECONDS_TO_HOLD_NODE = 15 * 60
SYSTEM_FOLDER = re.compile("/(bin|boot|dev|etc|lib|opt|proc|root|run|sbin|sys|tmp|usr|var)")


class File(NamedTuple):
    size: int
    path: str


def start_of_entrypoint(logs: Path, job: "dict[str, Any]") -> float:
    """Ray's own start time is from before it unpacked the code. The supervisor's first line is from after."""
    log = logs / "jobs" / f"supervisor-{job['id']}.log"
    text = log.read_text(errors="replace") if log.exists() else ""
    stamp = re.search(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+", text)
    # File timestamps come from a clock that may lag by one tick.
    began = datetime.strptime(stamp[0], "%Y-%m-%d %H:%M:%S,%f").timestamp() - 0.02 if stamp else 0
    return began if job["start"] <= began <= job["end"] else float(job["start"])


def is_worth_entering(path: str, is_upload: bool, logs: Path) -> bool:
    if os.path.basename(path) == "__pycache__" or os.path.exists(os.path.join(path, "pyvenv.cfg")):
        return False
    # A job without an uploaded folder runs in the image's, so skip Python, Ray and mounted volumes.
    full = os.path.abspath(path)
    is_foreign = SYSTEM_FOLDER.fullmatch(full) or full in (sys.prefix, str(logs.parents[1]))
    return is_upload or not (is_foreign or os.path.ismount(path))


def was_unpacked_again(job: "dict[str, Any]") -> bool:
    """Ray removes unused folders when they take too much space, and makes a new one for this search."""
    entries = os.listdir() if job["is_upload"] else []
    return bool(entries) and all(os.lstat(name).st_ctime > job["end"] + 1 for name in entries)


def changed_files(logs: Path, job: "dict[str, Any]") -> "Iterator[File]":
    began, is_upload = start_of_entrypoint(logs, job), job["is_upload"]
    # Other jobs may have written to a shared folder since.
    ended = float("inf") if job["is_own_folder"] else job["end"] + 1
    for folder, subfolders, names in os.walk("."):
        for entries in (subfolders, names):
            entries[:] = [name for name in entries if is_upload or not name.startswith(".")]
        subfolders[:] = [
            name for name in subfolders if is_worth_entering(f"{folder}/{name}", is_upload, logs)
        ]
        for name in names:
            path = os.path.normpath(f"{folder}/{name}")
            try:
                info = os.lstat(path)
            except FileNotFoundError:
                continue
            # Use ctime, because a copy can set mtime to the past.
            if stat.S_ISREG(info.st_mode) and began <= info.st_ctime <= ended:
                yield File(info.st_size, path)


def offer(files: "list[File]", shelf: Path) -> "list[int]":
    """The archive starts with an empty entry for each link, which gives its name. Returns their sizes."""
    shelf.mkdir(parents=True)
    large = [file for file in files if file.size >= LARGE_BYTES]
    with tarfile.open(shelf / "small.tar", "w", format=tarfile.GNU_FORMAT) as archive:
        for number, file in enumerate(large):
            (shelf / str(number)).symlink_to(os.path.abspath(file.path))
            archive.addfile(tarfile.TarInfo(file.path))
        for file in files[: len(files) - len(large)]:
            content, entry = Path(file.path).read_bytes(), tarfile.TarInfo(file.path)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return [file.size for file in large]


def count_that_fit(files: "list[File]", room: int) -> int:
    for count, file in enumerate(files):
        room -= file.size
        if room < 0:
            return count
    return len(files)


def own_log_file() -> Path:
    if sys.platform != "darwin":
        return Path(os.readlink("/proc/self/fd/1"))
    return Path(os.fsdecode(fcntl.fcntl(1, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0")))


def main() -> None:
    request = json.loads(sys.argv[1])
    logs = own_log_file().parent
    is_lost = was_unpacked_again(request["job"])
    found = () if is_lost else changed_files(logs, request["job"])
    if "shelf" not in request:
        if not any(found):
            return
        time.sleep(SECONDS_TO_HOLD_NODE if request["holds_node"] else 0)
        sys.exit("There are output files")

    files = sorted(found)
    count = count_that_fit(files, request["max_bytes"])
    shelf = logs / request["shelf"]

    def clear_up(*_: object) -> None:
        shutil.rmtree(shelf, ignore_errors=True)
        os._exit(0)

    signal.signal(signal.SIGTERM, clear_up)
    report = {
        "is_lost": is_lost,
        "files": count,
        "large": offer(files[:count], shelf) if count else [],
        "left": len(files) - count,
        "bytes": sum(file.size for file in files),
        "largest": ascii(files[-1].path)[1:-1] if files else "",
    }
    os.write(1, f"\n{request['shelf']} {json.dumps(report)}\n".encode())
    if count:
        # A running job keeps the cluster from being idle during the download. The client stops it afterwards.
        time.sleep(600 + sum(file.size for file in files[:count]) / 5e6)
        (shelf / "small.tar").unlink()


if __name__ == "__main__":
    main()
