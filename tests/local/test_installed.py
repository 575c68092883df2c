"""Each way of installing, outside the checkout, runs the example."""

import hashlib
import shutil
import subprocess
import tarfile

import pytest
import yaml

from harness.manifests import EXAMPLE_RESULT
from harness.programs import DIST, ROOT, SYSTEM_PATH, helio, path_in


def run(*command, **variables):
    return subprocess.check_output(command, text=True, env={"PATH": SYSTEM_PATH, **variables})


def runs_the_example(host, program, example):
    job = host.start([program, "run", example])
    return job.wait() == 0 and EXAMPLE_RESULT in job.stdout


@pytest.fixture
def archive():
    (found,) = DIST.glob("heliostat-*.tar.gz")
    return found


def test_from_the_deb(host, tmp_path):
    (deb,) = DIST.glob("*.deb")
    root = tmp_path / "root"
    root.mkdir()
    dpkg = ["dpkg", f"--root={root}", f"--log={tmp_path}/dpkg.log", "--force-not-root", "--path-include=*"]
    run(*dpkg, "--install", deb)
    assert "kubectl ray" in helio("--help", program=root / "usr/bin/kubectl-ray").stdout
    assert runs_the_example(
        host, root / "usr/bin/helio", root / "usr/share/doc/heliostat/examples/primes.yaml"
    )
    run(*dpkg, "--purge", "heliostat")
    assert not (root / "usr").exists()


def test_from_the_archive_which_needs_no_library_and_is_the_one_that_krew_is_told_of(host, archive, tmp_path):
    run("tar", "-C", tmp_path, "-xf", archive)
    (platform,) = yaml.safe_load((DIST / "ray.yaml").read_text())["spec"]["platforms"]
    assert platform["sha256"] == hashlib.sha256(archive.read_bytes()).hexdigest()
    with tarfile.open(archive) as packed:
        assert all(one.isfile() for one in packed)
    for program in ("helio", platform["bin"]):
        alone = run("unshare", "--map-root-user", f"--root={tmp_path}", f"/{program}", "--version")
        assert alone == helio("--version").stdout
    assert runs_the_example(host, tmp_path / "helio", shutil.copy(ROOT / "examples/primes.yaml", tmp_path))


@pytest.mark.long
def test_through_krew(host, archive, tmp_path):
    run(
        path_in("KREW_BIN"),
        "install",
        f"--manifest={DIST}/ray.yaml",
        f"--archive={archive}",
        HOME=tmp_path,
        KREW_NO_UPGRADE_CHECK="1",
    )
    example = shutil.copy(ROOT / "examples/primes.yaml", tmp_path)
    assert runs_the_example(host, tmp_path / ".krew/bin/kubectl-ray", example)


@pytest.mark.long
def test_from_a_git_url_with_cmake(host, tmp_path):
    source, build, prefix = (tmp_path / name for name in ("source", "build", "prefix"))
    run("git", "clone", "--quiet", f"file://{ROOT}", source)
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", "-DHELIO_BUILD_APISERVER=OFF")
    run("cmake", "--build", build)
    run("cmake", "--install", build, "--prefix", prefix)
    example = shutil.copy(source / "examples/primes.yaml", tmp_path)
    for folder in (source, build):
        shutil.rmtree(folder)
    assert runs_the_example(host, prefix / "bin/helio", example)
