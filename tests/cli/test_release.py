"""What ./dev package wrote, as the ecosystem's own checkers see it, and how a release is put together."""

import hashlib
import json
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from harness.programs import DIST, ROOT, helio
from release import assemble, manifests
from release.build import ReleaseError, version


def names_in(sbom):
    return {one["name"] for one in json.loads(sbom.read_text())["components"]}


def test_there_is_one_version_number():
    chart = yaml.safe_load((ROOT / "charts/heliostat/Chart.yaml").read_text())
    assert {helio("--version").stdout.split()[1], chart["version"], chart["appVersion"]} == {version()}
    for ending in ("whl", "deb", "tgz", "tar.gz"):
        (package,) = DIST.glob(f"*.{ending}")
        assert re.match(rf"heliostat[-_]{re.escape(version())}\b|heliostat_{version()}_", package.name)


def test_the_checksums_cover_every_file():
    checked = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=DIST, text=True)
    assert {file.name for file in DIST.iterdir() if file.is_file()} - {"SHA256SUMS"} <= set(
        re.findall(r"(.*): OK", checked)
    )


def test_auditwheel_accepts_each_wheel():
    wheels = list(DIST.rglob("*.whl"))
    assert wheels
    for wheel in wheels:
        report = subprocess.check_output([sys.executable, "-m", "auditwheel", "show", wheel], text=True)
        (minor,) = re.findall(r'following platform tag: "manylinux_2_(\d+)_', " ".join(report.split()))
        assert int(minor) <= 17
        assert "manylinux_2_17_" in wheel.name


def test_each_sbom_is_valid_and_names_what_is_linked_or_loaded():
    sboms = list(DIST.glob("*.cdx.json"))
    assert len(sboms) == 3
    for sbom in sboms:
        assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(sbom.read_text()) is None
        assert {"openssl", "glibc", "react"} <= names_in(sbom)
    assert {"grpc", "protobuf", "tzdata"} <= names_in(DIST / "heliostat-apiserver-image.cdx.json")


def test_every_package_whose_headers_were_compiled_into_helio_has_its_notice():
    read = subprocess.check_output(["ninja", "-C", ROOT / "build", "-t", "deps"], text=True)
    blocks = [one for one in read.split("\n\n") if re.match(r"src/CMakeFiles/helio_(?!server|protos)", one)]
    headers = {Path(path) for path in re.findall(r"/usr/include/\S+", "\n".join(blocks))}
    samples = {str(path.parent): path.resolve() for path in headers} | {
        path.name: path for path in headers if len(path.parts) == 4
    }
    owners = subprocess.check_output(["dpkg-query", "--search", *samples.values()], text=True)
    packages = {line.split(": ")[0] for line in owners.splitlines()}
    sources = subprocess.check_output(["dpkg-query", "-Wf", "${source:Package} ", *packages], text=True)
    (wheel,) = DIST.glob("*.whl")
    notices = zipfile.ZipFile(wheel).read(f"heliostat-{version()}.dist-info/licenses/THIRD-PARTY-NOTICES")
    # The kernel's headers put no conditions on the programs that call it.
    assert set(sources.split()) - set(re.findall(r"===== (\S+)", notices.decode())) == {"linux"}
    assert b"GNU LESSER GENERAL PUBLIC LICENSE" in notices


def test_an_image_has_each_platform_that_was_packaged():
    with tarfile.open(DIST / "heliostat-apiserver-image.tar") as image:

        def blob(descriptor):
            return json.load(image.extractfile("blobs/" + descriptor["digest"].replace(":", "/")))

        (index,) = json.load(image.extractfile("index.json"))["manifests"]
        found = {
            one["platform"]["architecture"]: blob(blob(one)["config"])["architecture"]
            for one in blob(index)["manifests"]
        }
    packaged = {deb.stem.rpartition("_")[2] for deb in DIST.rglob("*.deb")}
    assert found == {name: name for name in packaged}


def test_cmake_names_every_missing_library_at_once(tmp_path):
    (tmp_path / "usr/include").mkdir(parents=True)
    (tmp_path / "usr/include/yaml.h").touch()
    hidden = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    command = ["cmake", "-G", "Ninja", "-S", ROOT, "-B", tmp_path / "build", *hidden]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert re.search("apt install libabsl-dev libboost-json.* libzstd-dev\n", said)
    assert re.search("brew install abseil boost cli11 .* zstd\n", said)
    assert "yaml" not in said


def packaged(folder, platform, number=None):
    folder.mkdir()
    (folder / f"heliostat-{number or version()}-{platform}.tar.gz").write_text(platform)
    (folder / "heliostat.tgz").write_text(platform)
    manifests.describe(folder)
    return folder


def test_a_release_joins_the_packages_of_several_machines(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("RELEASE_URL", "https://example.test/v1/")
    release = tmp_path / "release"
    assemble.assemble([packaged(tmp_path / name, name) for name in ("linux-amd64", "darwin-arm64")], release)
    assert "It lacks linux-arm64" in capsys.readouterr().out
    assert (release / "heliostat.tgz").read_text() == "linux-amd64"
    url = f"https://example.test/v1/heliostat-{version()}-darwin-arm64.tar.gz"
    checksum = hashlib.sha256(b"darwin-arm64").hexdigest()
    mac, linux = yaml.safe_load((release / "ray.yaml").read_text())["spec"]["platforms"]
    assert (mac["uri"], mac["sha256"], mac["bin"]) == (url, checksum, "bin/kubectl-ray")
    assert (linux["selector"]["matchLabels"], linux["bin"]) == (
        {"os": "linux", "arch": "amd64"},
        "kubectl-ray",
    )
    formula = " ".join((release / "heliostat.rb").read_text().split())
    assert f'on_macos do on_arm do url "{url}" sha256 "{checksum}" end end on_linux do on_intel do' in formula


def test_a_release_refuses_packages_that_are_damaged_or_of_another_version_or_commit(tmp_path):
    with pytest.raises(ReleaseError, match="has no SHA256SUMS"):
        assemble.packages_in(tmp_path)
    with pytest.raises(ReleaseError, match=r"is of version 0\.0\.1"):
        assemble.packages_in(packaged(tmp_path / "old", "darwin-arm64", "0.0.1"))
    (tmp_path / "other").mkdir()
    (tmp_path / "other/a.cdx.json").write_text(
        '{"metadata": {"component": {"properties": [{"value": "abc"}]}}}'
    )
    manifests.describe(tmp_path / "other")
    with pytest.raises(ReleaseError, match="was built from abc"):
        assemble.packages_in(tmp_path / "other")
    (packaged(tmp_path / "cut", "darwin-arm64") / "heliostat.tgz").write_text("")
    with pytest.raises(ReleaseError, match=r"heliostat\.tgz is missing, or does not match"):
        assemble.packages_in(tmp_path / "cut")


@pytest.mark.parametrize("url", ["example.test/v1", 'https://example.test/#{system("x")}'])
def test_the_release_url_must_be_a_plain_one(url, monkeypatch):
    monkeypatch.setenv("RELEASE_URL", url)
    with pytest.raises(ReleaseError, match="RELEASE_URL"):
        manifests.release_url()
