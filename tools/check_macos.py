"""Compiles the sources for arm64 macOS, with Zig's Clang and its copy of Apple's headers. Nothing is run.

usage: check_macos.py ZIG HEADERS BUILD [FOLDER...]

BUILD is a finished Linux build, which gives the flags and the generated headers. A library's headers
come from the folder HEADERS if it has them, and else from this machine. With no FOLDER, every source file
is compiled.
"""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from release.build import ROOT
from release.components import libraries
from tidy import sources_in

TARGET = "aarch64-macos.14.0"
OTHER_HEADERS = ["google", "grpc", "grpcpp", "zconf.h", "zstd_errors.h"]


def link_library_headers(folder: Path, preferred: Path) -> list[str]:
    """Returns the flags that find them. The whole of /usr/include would bring Linux's own headers too."""
    shutil.rmtree(folder, ignore_errors=True)
    # OpenSSL keeps its settings in a folder for the architecture.
    sources = [preferred, Path("/usr/include"), *Path("/usr/include").glob(f"{platform.machine()}-linux-gnu")]
    for name in {*(row[1].split("/")[0] for row in libraries()), *OTHER_HEADERS}:
        found = [source / name for source in sources if (source / name).exists()]
        for number, path in enumerate(found[:1] if found[0].parent == preferred else found):
            (folder / str(number)).mkdir(parents=True, exist_ok=True)
            (folder / str(number) / name).symlink_to(path)
    return [f"-isystem{path}" for path in sorted(folder.iterdir())]


def units(build: Path, wanted: list[Path], scratch: Path) -> list[tuple[Path, list[str]]]:
    """Each translation unit of src/ with its flags, and macos.cc in place of linux.cc."""
    found = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        sources = [Path(re.sub(r"/linux\.cc$", "/macos.cc", str(path))) for path in sources_in(file, build)]
        is_wanted = any(source.is_relative_to(folder) for source in sources for folder in wanted)
        # That file is only for static builds with Debian's fmt.
        if not is_wanted or file.name == "fmt_source.cc":
            continue
        unit = scratch / "-".join(sources[0].relative_to(ROOT).parts)
        unit.write_text("".join(f'#include "{source}"\n' for source in sources))
        flags = re.findall(r" (-[DI]\S+|-isystem \S+)", entry["command"])
        found.append((unit, shlex.split(" ".join(flags))))
    return found


def main() -> int:
    zig, build = sys.argv[1], Path(sys.argv[3]).resolve()
    scratch = build / "macos"
    headers = link_library_headers(scratch / "include", Path(sys.argv[2]))

    def compiles(unit: Path, flags: list[str]) -> bool:
        command = [zig, "c++", "-target", TARGET, "-std=c++20", "-O0", "-g0", "-fno-sanitize=undefined", "-w"]
        return subprocess.call([*command, *flags, *headers, "-c", unit, "-o", unit.with_suffix(".o")]) == 0

    pending = units(build, [ROOT / folder for folder in sys.argv[4:] or ["src"]], scratch)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(lambda one: compiles(*one), pending)).count(False)
    print(f"{len(pending) - failures} of {len(pending)} translation units compile for macOS")
    return 1 if failures or not pending else 0


if __name__ == "__main__":
    sys.exit(main())
