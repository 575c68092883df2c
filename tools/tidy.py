"""Runs clang-tidy on each compiled file, unless it is generated or passed before with the same inputs."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

PROGRAM = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent


@cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def files_read(build: Path) -> dict[str, list[Path]]:
    """What the compiler read for each object file, as Ninja recorded it."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    read = {}
    for block in listing.strip().split("\n\n"):
        heading, *paths = block.splitlines()
        read[heading.split(":")[0]] = [build / path.strip() for path in paths if not path.endswith(".gch")]
    return read


def sources_in(file: Path, build: Path) -> list[Path]:
    """The files of a unity build are checked one by one, so that each must have its own includes."""
    included = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [file]
    return [Path(path) for path in included if build not in Path(path).parents]


def fingerprint(command: str, inputs: list[Path], version: bytes) -> str:
    """The same in every checkout."""
    parts = [version, digest(ROOT / ".clang-tidy"), command.replace(str(ROOT), "").encode()]
    return hashlib.sha256(b"".join(parts + [digest(path) for path in inputs])).hexdigest()


def flags_of(command: str) -> list[str]:
    """Leaves out GCC's precompiled header, which clang cannot read. So a missing #include is found here."""
    return shlex.split(re.sub(r" -include \S+/cmake_pch.hxx", "", command).split(" -o ")[0])[1:]


def check(source: str, flags: list[str], stamp: Path) -> bool:
    # Warnings are GCC's to give; clang does not know all of its flags.
    command = [PROGRAM, "--quiet", source, "--", *flags, "-w"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build, stamps = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    stamps.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([PROGRAM, "--version"]).split(b"Host CPU")[0]
    read = files_read(build)
    pending = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        output = entry["command"].split(" -o ")[1].split()[0]
        for source in sources_in(Path(entry["file"]), build):
            inputs = [source, *(path for path in read[output] if path.suffix not in (".cc", ".cxx"))]
            stamp = stamps / fingerprint(entry["command"], inputs, version)
            if not stamp.exists():
                pending.append((str(source), flags_of(entry["command"]), stamp))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(lambda one: check(*one), pending)).count(False)
    print(f"clang-tidy checked {len(pending)} changed files; {failures} have findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
