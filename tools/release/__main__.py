import argparse
import shutil
import sys
from pathlib import Path

from release.assemble import assemble, check
from release.build import ROOT, Build, ReleaseError, output_of, version
from release.image import pack_images
from release.manifests import describe, release_url
from release.packages import pack_command_line

DIST = ROOT / "dist"


def package(builds: list[Build], helm: Path) -> None:
    """The first build is this machine's. Others get subfolders, so that `dist/*.whl` names one that fits."""
    release_url()
    host = builds[0]
    shutil.rmtree(DIST, ignore_errors=True)
    for build in builds:
        pack_command_line(build, host, DIST if build == host else DIST / build.platform)
    if host.os == "linux":
        pack_images(builds, DIST)
    versions = ["--version", version(), "--app-version", version()]
    output_of(helm, "package", "charts/heliostat", *versions, "--destination", DIST)
    describe(DIST)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("step", choices=["images", "package", "check", "release"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--helm", type=Path)
    arguments = parser.parse_intermixed_args()
    builds = [Build(folder.resolve()) for folder in arguments.folders]
    if arguments.step == "images":
        pack_images(builds, builds[0].folder)
    elif arguments.step == "package":
        package(builds, arguments.helm)
    elif arguments.step == "check":
        check(arguments.folders, DIST)
    else:
        assemble([DIST, *arguments.folders], DIST / "release")


if __name__ == "__main__":
    try:
        main()
    except ReleaseError as error:
        sys.exit(f"error: {error}")
