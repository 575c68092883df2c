"""Other people's code in a program or an image: its SBOM, and its licence notices."""

import json
import platform
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from release.build import ROOT, Build, ReleaseError, commit, json_bytes, output_of, version

NOTICES = "THIRD-PARTY-NOTICES"


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    purl: str
    licence: str  # An SPDX expression. Empty if only the notice tells.
    notice: str


def libraries() -> list[list[str]]:
    """Rows of name, header, licence, Debian package and Homebrew formula."""
    lines = (ROOT / "cmake/libraries.txt").read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def debian_component(build: Build, path: str, licence: str = "") -> Component:
    """The package that has this file, which is named by its path below /usr or /."""
    query = ["dpkg-query", f"--admindir={build.sysroot}/var/lib/dpkg"]
    # Debian records some libraries under /lib and others under /usr/lib.
    places = [f"{top}/{path.removeprefix('usr/')}" for top in ("/usr", "")]
    owners = subprocess.run([*query, "--search", *places], capture_output=True, text=True).stdout
    found = re.search(r"^(?!diversion )(\S+?)[:,] ", owners, re.MULTILINE)
    if not found:
        raise ReleaseError(f"no package has {places[0]}, so its version and licence are not known")
    package = found[1]
    fields = "${Package} ${source:Package} ${source:Version}"
    name, source, number = output_of(*query, "--show", f"--showformat={fields}", package).split()
    purl = f"pkg:deb/{platform.freedesktop_os_release()['ID']}/{quote(source)}@{quote(number)}?arch=source"
    notice = (build.sysroot / "usr/share/doc" / name / "copyright").read_text()
    return Component(source, number, purl, licence, notice)


def linked_on_linux(build: Build) -> Iterator[Component]:
    for _, header, licence, *_ in libraries():
        yield debian_component(build, f"include/{header}", licence)
    folder = f"{build.machine}-linux-gnu"
    yield debian_component(build, f"lib/{folder}/libc.a", "LGPL-2.1-or-later")
    runtime = f"lib/gcc/{folder}/{output_of(build.tool('g++'), '-dumpversion').strip()}/libstdc++.a"
    yield debian_component(build, runtime, "GPL-3.0-or-later WITH GCC-exception-3.1")
    if (build.sysroot / f"usr/lib/{folder}/libjitterentropy.a").exists():
        yield debian_component(build, f"lib/{folder}/libjitterentropy.a", "BSD-3-Clause")


def linked_on_macos() -> Iterator[Component]:
    names = {row[4] for row in libraries()} - {"-"}
    for formula in json.loads(output_of("brew", "info", "--json=v2", *names))["formulae"]:
        name, number = formula["name"], formula["installed"][-1]["version"]
        files = sorted(Path(output_of("brew", "--prefix", name).strip()).iterdir())
        texts = [file.read_text() for file in files if re.match("LICEN[CS]E|COPYING|NOTICE", file.name)]
        notice = "\n".join([f"{formula['license']}; see {formula['homepage']}", *texts])
        licence = formula["license"] or ""
        yield Component(name, number, f"pkg:generic/{quote(name)}@{quote(number)}", licence, notice)


def in_the_console(build: Build) -> Iterator[Component]:
    """From the list that Vite makes of what it bundled."""
    listing = build.folder / "web/licenses.txt"
    if not listing.exists():
        raise ReleaseError(f"{build.folder} was built without the web console")
    parts = re.split(r"^## (\S+) - (\S+)(?: \((.*)\))?$", listing.read_text(), flags=re.MULTILINE)[1:]
    for start in range(0, len(parts), 4):
        name, number, licence, notice = parts[start : start + 4]
        yield Component(name, number, f"pkg:npm/{quote(name)}@{number}", licence or "", notice.strip())


@cache
def linked_into_helio(build: Build) -> list[Component]:
    linked = linked_on_macos() if build.os == "darwin" else linked_on_linux(build)
    return distinct([*linked, *in_the_console(build)])


def distinct(components: Iterable[Component]) -> list[Component]:
    first: dict[str, Component] = {}
    for component in components:
        first.setdefault(component.purl, component)
    return sorted(first.values(), key=lambda component: component.purl)


def notices(components: list[Component]) -> bytes:
    text = "Heliostat contains the following code by others. Each purl names where its source is.\n"
    for component in components:
        text += (
            f"\n===== {component.name} {component.version} ({component.purl}) =====\n\n{component.notice}\n"
        )
    # Debian's notices only point at the common licences.
    for name in sorted(set(re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", text))):
        if (file := Path("/usr/share/common-licenses", name)).exists():
            text += f"\n===== {file} =====\n\n{file.read_text()}"
    return text.encode()


def sbom(name: str, components: list[Component]) -> bytes:
    """In the CycloneDX format."""
    listed = [
        {"type": "library", "bom-ref": one.purl, "name": one.name, "version": one.version, "purl": one.purl}
        | ({"licenses": [{"expression": one.licence}]} if one.licence else {})
        for one in components
    ]
    product = {"type": "application", "bom-ref": name, "name": name, "version": version()}
    source = [{"name": "commit", "value": commit()}]
    return json_bytes(
        {
            "bomFormat": "CycloneDX",
            "specVersion": "1.6",
            "version": 1,
            "metadata": {
                "component": {**product, "licenses": [{"expression": "Apache-2.0"}], "properties": source}
            },
            "components": listed,
            "dependencies": [{"ref": name, "dependsOn": [one.purl for one in components]}],
        }
    )
