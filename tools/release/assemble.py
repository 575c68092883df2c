"""Gathers the packages of all machines into one release."""

import json
import os
import shutil
from pathlib import Path

from release.build import ReleaseError, commit, output_of, version
from release.manifests import ARCHIVE, CHECKSUMS, describe, release_url, sha256_of

PLATFORMS = {"linux-amd64", "linux-arm64", "darwin-arm64"}


def packages_in(folder: Path) -> list[Path]:
    """What its checksums list, less the manifests, which describe only that folder."""
    if not (folder / CHECKSUMS).is_file():
        raise ReleaseError(f"{folder} has no {CHECKSUMS}; name a copy of the dist/ that ./dev package wrote")
    packages = []
    for line in (folder / CHECKSUMS).read_text().splitlines():
        checksum, _, name = line.partition("  ")
        file = folder / name
        if not file.is_file() or sha256_of(file) != checksum:
            raise ReleaseError(f"{file} is missing, or does not match {folder / CHECKSUMS}; copy it again")
        if (archive := ARCHIVE.fullmatch(file.name)) and archive[1] != version():
            raise ReleaseError(f"{file} is of version {archive[1]}, and this checkout is of {version()}")
        if file.name.endswith(".cdx.json"):
            (source,) = json.loads(file.read_text())["metadata"]["component"]["properties"]
            if source["value"] != commit():
                raise ReleaseError(f"{folder} was built from {source['value']}, and this is {commit()}")
        if file.name not in ("ray.yaml", "heliostat.rb"):
            packages.append(file)
    return packages


def check(others: list[Path], dist: Path) -> None:
    """Finds what would spoil the release, before the long build."""
    release_url()
    if changes := output_of("git", "status", "--porcelain"):
        raise ReleaseError(f"a release is made from a commit, and these files differ from it:\n{changes}")
    tags = output_of("git", "tag", "--points-at", "HEAD", "--list", "v[0-9]*").split()
    if tags and f"v{version()}" not in tags:
        raise ReleaseError(f"this commit has the tag {tags[0]}, but CMakeLists.txt says {version()}")
    for folder in others:
        if folder.resolve().is_relative_to(dist.resolve()):
            raise ReleaseError(f"{folder} would be deleted, since dist/ is made anew; move it elsewhere")
        packages_in(folder)


def assemble(folders: list[Path], release: Path) -> None:
    """Of files with the same name, that of the earlier folder is taken."""
    packages = {file.name: file for folder in reversed(folders) for file in packages_in(folder)}
    release.mkdir()
    for name, file in packages.items():
        shutil.copy(file, release / name)
    describe(release)
    platforms = {f"{name[2]}-{name[3]}" for name in map(ARCHIVE.fullmatch, packages) if name}
    print(f"Heliostat {version()} for {', '.join(sorted(platforms))} is in {os.path.relpath(release)}")
    for platform in sorted(PLATFORMS - platforms):
        print(f"It lacks {platform}: run ./dev package on such a machine, and name its dist/ here")
    if not release_url():
        print("RELEASE_URL is not set, so ray.yaml and heliostat.rb point at the files on this machine")
