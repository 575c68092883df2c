"""What describes a folder of packages: the Krew manifest, the Homebrew formula and the checksums."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from release.build import SUMMARY, ReleaseError, version

CHECKSUMS = "SHA256SUMS"
ARCHIVE = re.compile(r"heliostat-(.+)-(linux|darwin)-(amd64|arm64)\.tar\.gz")
FORMULA = """\
class Heliostat < Formula
  desc "{summary}"
  version "{version}"
  license "Apache-2.0"
{platforms}
  def install
    bin.install OS.mac? ? "bin/helio" : "helio"
    lib.install "lib/heliostat" if OS.mac?
    bin.install_symlink "helio" => "kubectl-ray"
    bin.install_symlink "helio" => "kubectl_complete-ray"
    doc.install "THIRD-PARTY-NOTICES"
    generate_completions_from_executable(bin/"helio", "completion", base_name: "helio")
  end

  test do
    assert_equal "helio #{{version}}", shell_output("#{{bin}}/helio --version").strip
  end
end
"""


@dataclass(frozen=True)
class Archive:
    os: str
    architecture: str
    url: str
    sha256: str


def sha256_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def release_url() -> str:
    """Where the archives will be published, or empty."""
    url = os.environ.get("RELEASE_URL", "").strip().rstrip("/")
    # The formula is Ruby, in whose strings the other characters mean something.
    if url and not (urlsplit(url).scheme and re.fullmatch(r"[\w:/.~%+@=-]+", url, re.ASCII)):
        raise ReleaseError(
            f"RELEASE_URL is {url!r}; give a plain URL, such as https://example.com/v{version()}"
        )
    return url


def archives_in(folder: Path) -> list[Archive]:
    return [
        Archive(
            name[2],
            name[3],
            f"{release_url()}/{file.name}" if release_url() else file.as_uri(),
            sha256_of(file),
        )
        for file in sorted(folder.resolve().rglob("*.tar.gz"))
        if (name := ARCHIVE.fullmatch(file.name))
    ]


def krew_manifest(archives: list[Archive]) -> str:
    platforms = [
        {
            "selector": {"matchLabels": {"os": archive.os, "arch": archive.architecture}},
            "uri": archive.url,
            "sha256": archive.sha256,
            "bin": "bin/kubectl-ray" if archive.os == "darwin" else "kubectl-ray",
        }
        for archive in archives
    ]
    plugin = {
        "apiVersion": "krew.googlecontainertools.github.com/v1alpha2",
        "kind": "Plugin",
        "metadata": {"name": "ray"},
        "spec": {"version": f"v{version()}", "shortDescription": SUMMARY, "platforms": platforms},
    }
    return str(yaml.safe_dump(plugin, sort_keys=False))


def homebrew_formula(archives: list[Archive]) -> str:
    platforms = ""
    for system, block in (("darwin", "on_macos"), ("linux", "on_linux")):
        processors = [
            f"    {'on_arm' if archive.architecture == 'arm64' else 'on_intel'} do\n"
            f'      url "{archive.url}"\n      sha256 "{archive.sha256}"\n    end\n'
            for archive in archives
            if archive.os == system
        ]
        if processors:
            platforms += f"\n  {block} do\n{''.join(processors)}  end\n"
    return FORMULA.format(summary=SUMMARY, version=version(), platforms=platforms)


def describe(folder: Path) -> None:
    archives = archives_in(folder)
    (folder / "ray.yaml").write_text(krew_manifest(archives))
    (folder / "heliostat.rb").write_text(homebrew_formula(archives))
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    (folder / CHECKSUMS).write_text(
        "".join(f"{sha256_of(file)}  {file.relative_to(folder)}\n" for file in files)
    )
