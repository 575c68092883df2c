"""Packs a program, its libraries, the time zones and the CA bundle into an image archive, without Docker.

The archive is an OCI layout that Docker loads too. It has no shell, runs as a user without privileges, and is
the same for the same inputs.
"""

import gzip
import hashlib
import io
import json
import tarfile
from pathlib import Path
from typing import Any

from release.build import ROOT, Build, version
from release.components import (
    NOTICES,
    Component,
    debian_component,
    distinct,
    linked_into_helio,
    notices,
    sbom,
)

IMAGES = {"heliostat": "helio", "heliostat-apiserver": "helio-apiserver"}
USER = "65532:65532"
ZONES = Path("/usr/share/zoneinfo")
# For the recorder, which talks to S3.
AUTHORITIES = "etc/ssl/certs/ca-certificates.crt"
OCI = "application/vnd.oci.image"


def archive(files: dict[str, bytes], mode: int) -> bytes:
    folders = {str(parent) for name in files for parent in Path(name).parents} - {"."}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name in sorted({*folders, *files}):
            entry, content = tarfile.TarInfo(name), files.get(name, b"")
            entry.type, entry.mode = (tarfile.DIRTYPE, 0o755) if name in folders else (tarfile.REGTYPE, mode)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def time_zones() -> dict[str, bytes]:
    """Zones have capitals, unlike the tables and the other copies of the database beside them."""
    paths = [
        path for path in ZONES.rglob("*") if path.is_file() and str(path.relative_to(ZONES))[0].isupper()
    ]
    return {str(path).lstrip("/"): path.read_bytes() for path in paths}


def components_of(name: str, build: Build, host: Build) -> list[Component]:
    """The time zones and the CA bundle are the host's, since they are the same for all architectures."""
    libraries = build.shared_libraries(build.program(IMAGES[name]))
    resolved = [(build.sysroot / path).resolve().relative_to(build.sysroot) for path in libraries]
    return distinct(
        [
            *linked_into_helio(build),
            *(debian_component(build, str(path)) for path in resolved),
            debian_component(host, "share/zoneinfo/UTC"),
            debian_component(host, "sbin/update-ca-certificates"),
        ]
    )


def root_files(name: str, build: Build, components: list[Component]) -> dict[str, bytes]:
    program = build.program(IMAGES[name])
    return {
        **{str(path): (build.sysroot / path).read_bytes() for path in build.shared_libraries(program)},
        **time_zones(),
        AUTHORITIES: Path("/", AUTHORITIES).read_bytes(),
        f"usr/bin/{program.name}": program.read_bytes(),
        "usr/share/doc/heliostat/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"usr/share/doc/heliostat/{NOTICES}": notices(components),
        "usr/share/doc/heliostat/sbom.cdx.json": sbom(name, components),
    }


def digest(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def path_of(descriptor: dict[str, Any]) -> str:
    return "blobs/" + str(descriptor["digest"]).replace(":", "/")


def encoded(value: object) -> bytes:
    return json.dumps(value).encode()


class Layout:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tag = f"{name}:{version()}"
        self.files = {"oci-layout": encoded({"imageLayoutVersion": "1.0.0"})}
        self.manifests: list[dict[str, Any]] = []

    def add_blob(self, kind: str, content: bytes) -> dict[str, Any]:
        descriptor = {"mediaType": f"{OCI}.{kind}", "digest": digest(content), "size": len(content)}
        self.files[path_of(descriptor)] = content
        return descriptor

    def add_document(self, kind: str, **fields: object) -> dict[str, Any]:
        return self.add_blob(kind, encoded({"schemaVersion": 2, "mediaType": f"{OCI}.{kind}", **fields}))

    def add_platform(self, build: Build, components: list[Component]) -> None:
        root = archive(root_files(self.name, build, components), 0o555)
        layer = self.add_blob("layer.v1.tar+gzip", gzip.compress(root, compresslevel=6, mtime=0))
        platform = {"architecture": build.architecture, "os": "linux"}
        settings = {
            **platform,
            "config": {
                "User": USER,
                "Entrypoint": [f"/usr/bin/{IMAGES[self.name]}"],
                "Env": ["PATH=/usr/bin"],
            },
            "rootfs": {"type": "layers", "diff_ids": [digest(root)]},
        }
        config = self.add_blob("config.v1+json", encoded(settings))
        manifest = self.add_document("manifest.v1+json", config=config, layers=[layer])
        self.manifests.append({**manifest, "platform": platform})
        # Docker's older store reads only this file, and so gets the first platform.
        for_docker = {"Config": path_of(config), "RepoTags": [self.tag], "Layers": [path_of(layer)]}
        self.files.setdefault("manifest.json", encoded([for_docker]))

    def packed(self) -> bytes:
        top = self.add_document("index.v1+json", manifests=self.manifests)
        top["annotations"] = {
            "io.containerd.image.name": f"docker.io/library/{self.tag}",
            "org.opencontainers.image.ref.name": version(),
        }
        return archive({**self.files, "index.json": encoded({"schemaVersion": 2, "manifests": [top]})}, 0o644)


def pack_images(builds: list[Build], folder: Path) -> None:
    """Each image has a platform for each build, of which the first is this machine's."""
    for name in IMAGES:
        layout, in_any_platform = Layout(name), []
        for build in builds:
            components = components_of(name, build, builds[0])
            layout.add_platform(build, components)
            in_any_platform += components
        (folder / f"{name}-image.tar").write_bytes(layout.packed())
        (folder / f"{name}-image.cdx.json").write_bytes(sbom(name, distinct(in_any_platform)))
