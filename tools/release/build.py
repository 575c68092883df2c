"""A build folder: its programs, and the platform that they are for."""

import json
import platform
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUMMARY = "Run Ray jobs and clusters, and see why one is stuck"


class ReleaseError(Exception):
    pass


def output_of(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, cwd=ROOT)


def version() -> str:
    """The one version number. The programs, the wheel and the chart all take it from here."""
    return str(re.findall(r"project\(heliostat VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0])


def commit() -> str:
    """With "-dirty" after it if files differ from it. Empty outside a Git repository."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def json_bytes(value: object) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"


@dataclass(frozen=True)
class Build:
    folder: Path

    @cached_property
    def sysroot(self) -> Path:
        """Where its libraries came from."""
        cache = (self.folder / "CMakeCache.txt").read_text()
        return Path(next(iter(re.findall(r"^CMAKE_SYSROOT:\w+=(.+)", cache, re.MULTILINE)), "/"))

    @property
    def is_cross(self) -> bool:
        return self.sysroot != Path("/")

    @property
    def os(self) -> str:
        return platform.system().lower()

    @property
    def machine(self) -> str:
        """As uname has it."""
        return "aarch64" if self.is_cross else platform.machine()

    @property
    def architecture(self) -> str:
        """As Debian, Go and OCI have it."""
        return {"x86_64": "amd64", "aarch64": "arm64"}.get(self.machine, self.machine)

    @property
    def platform(self) -> str:
        return f"{self.os}-{self.architecture}"

    @property
    def wheel_platforms(self) -> list[str]:
        if self.os == "darwin":
            # Homebrew's libraries need the macOS that they were installed on.
            return [f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{self.machine}"]
        # The program is static, so it needs no C library at all.
        return [f"{base}_{self.machine}" for base in ("manylinux2014", "manylinux_2_17", "musllinux_1_2")]

    def program(self, name: str) -> Path:
        return self.folder / "bin" / name

    def tool(self, name: str) -> str:
        """One of binutils that can read its programs."""
        return f"{self.machine}-linux-gnu-{name}" if self.is_cross else name

    def shared_libraries(self, program: Path) -> list[Path]:
        """All that a Linux program loads, by their paths below the sysroot. It is not run to find them."""
        found: set[Path] = set()
        pending = [program]
        while pending:
            headers = output_of(self.tool("readelf"), "--wide", "--dynamic", "--segments", pending.pop())
            paths = {Path(path) for path in re.findall(r"program interpreter: /(.+)]", headers)}
            names = re.findall(r"\(NEEDED\).*\[(.+)]", headers)
            paths |= {Path(f"usr/lib/{self.machine}-linux-gnu", name) for name in names}
            pending += [self.sysroot / path for path in paths - found]
            found |= paths
        return sorted(found)
