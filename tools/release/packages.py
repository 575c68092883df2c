"""The packages of the command line for one platform: an archive, a wheel and, for Linux, a .deb."""

import re
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from scikit_build_core.build import prepare_metadata_for_build_wheel

from release.build import ROOT, Build, output_of, version
from release.components import NOTICES, linked_into_helio, notices, sbom

DOCUMENTS = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md", "LICENSE"]
DOCUMENT_FOLDERS = ["docs", "examples", "charts", "proto"]
COMPLETIONS = {
    "bash": "bash-completion/completions/helio",
    "zsh": "zsh/vendor-completions/_helio",
    "fish": "fish/vendor_completions.d/helio.fish",
}
CONTROL = """\
Package: heliostat
Version: {version}
Architecture: {architecture}
Maintainer: The Heliostat project
Installed-Size: {kibibytes}
Section: admin
Priority: optional
Recommends: ca-certificates, python3, python3-venv, tzdata
Description: control plane for Ray
 Runs one ray.io/v1 manifest on Kubernetes, on this machine or on Akash.
 The program helio is also the kubectl plugin "ray" and the operator.
"""


def put(path: Path, content: bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.chmod(mode)


def copy_folder(source: Path, target: Path) -> None:
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry


def bundle_libraries(program: Path, folder: Path) -> None:
    """macOS has no static programs, so the libraries travel with the program."""
    places = ["-d", folder, "-p", "@executable_path/../lib/heliostat/"]
    output_of("dylibbundler", "--bundle-deps", "--create-dir", "--fix-file", program, *places)
    for file in [program, *folder.iterdir()]:
        # dylibbundler gives all search paths the same value, and dyld refuses duplicates. None is needed.
        for path in re.findall(r"^ +path (.+) \(offset", output_of("otool", "-l", file), re.MULTILINE):
            output_of("install_name_tool", "-delete_rpath", path, file)
        output_of("codesign", "--force", "--sign", "-", file)
    # A program that cannot start must not be packed.
    output_of(program, "--version")


class Packer:
    def __init__(self, build: Build, scratch: Path, folder: Path) -> None:
        self.build, self.scratch, self.folder = build, scratch, folder
        self.name = f"heliostat-{version()}-{build.platform}"
        components = linked_into_helio(build)
        self.notices, self.sbom = notices(components), sbom("heliostat", components)
        program = scratch / "bin/helio"
        put(program, build.program("helio").read_bytes(), 0o755)
        output_of(build.tool("strip"), program)
        self.libraries = scratch / "lib/heliostat"
        if build.os == "darwin":
            bundle_libraries(program, self.libraries)
        self.program = program.read_bytes()

    def pack_archive(self) -> None:
        root = programs = self.scratch / "archive"
        if self.libraries.exists():
            copy_folder(self.libraries, root / "lib/heliostat")
            programs = root / "bin"
        # A copy, because Krew takes no links.
        for name in ("helio", "kubectl-ray"):
            put(programs / name, self.program, 0o755)
        put(root / "LICENSE", (ROOT / "LICENSE").read_bytes())
        put(root / NOTICES, self.notices)
        with tarfile.open(self.folder / f"{self.name}.tar.gz", "w:gz", compresslevel=6) as archive:
            for path in sorted(root.rglob("*")):
                if path.is_file():
                    archive.add(path, path.relative_to(root), filter=owned_by_root)
        put(self.folder / f"{self.name}.cdx.json", self.sbom)
        put(self.folder / f"{self.name}.{NOTICES}.txt", self.notices)

    def pack_wheel(self) -> None:
        """It has the metadata and the layout of the wheel that pip builds from source."""
        root = self.scratch / "wheel"
        metadata = root / prepare_metadata_for_build_wheel(str(root))
        tags = "".join(f"Tag: py3-none-{platform}\n" for platform in self.build.wheel_platforms)
        put(metadata / "WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\n{tags}".encode())
        put(metadata / "licenses/LICENSE", (ROOT / "LICENSE").read_bytes())
        put(metadata / "licenses" / NOTICES, self.notices)
        put(metadata / "sboms/heliostat.cdx.json", self.sbom)
        copy_folder(ROOT / "src/wheel/heliostat", root / "heliostat")
        put(metadata.with_suffix(".data") / "scripts/helio", self.program, 0o755)
        if self.libraries.exists():
            copy_folder(self.libraries, metadata.with_suffix(".data") / "data/lib/heliostat")
        output_of(sys.executable, "-m", "wheel", "pack", "--dest-dir", self.folder, root)

    def pack_deb(self, host: Build) -> None:
        root = self.scratch / "deb"
        shared, documents = root / "usr/share", root / "usr/share/doc/heliostat"
        put(root / "usr/bin/helio", self.program, 0o755)
        for name in ("kubectl-ray", "kubectl_complete-ray"):
            (root / "usr/bin" / name).symlink_to("helio")
        for shell, path in COMPLETIONS.items():
            put(shared / path, output_of(host.program("helio"), "completion", shell).encode())
        for name in DOCUMENTS:
            put(documents / name, (ROOT / name).read_bytes())
        for name in DOCUMENT_FOLDERS:
            copy_folder(ROOT / name, documents / name)
        put(documents / "copyright", (ROOT / "LICENSE").read_bytes() + b"\n" + self.notices)
        size = output_of("du", "-sk", root).split()[0]
        control = CONTROL.format(version=version(), architecture=self.build.architecture, kibibytes=size)
        put(root / "DEBIAN/control", control.encode())
        output_of("chmod", "-R", "u=rwX,go=rX,a-s", root)
        deb = self.folder / f"heliostat_{version()}_{self.build.architecture}.deb"
        output_of("dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, deb)


def pack_command_line(build: Build, host: Build, folder: Path) -> None:
    """`host` is the build that runs on this machine."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        packer = Packer(build, Path(scratch), folder)
        packer.pack_archive()
        packer.pack_wheel()
        if build.os == "linux":
            packer.pack_deb(host)
