"""Each way of installing, outside the checkout, runs the example."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

from harness.manifests import EXAMPLE_RESULT
from harness.programs import DIST, KUBERNETES_BIN, RAY_BIN, ROOT, SYSTEM_PATH, TOOLS, helio, path_in

UV = Path(sys.executable).with_name("uv")


def run(*command, **variables):
    return subprocess.check_output(command, text=True, env={"PATH": SYSTEM_PATH, **variables})


def runs_the_example(host, program, example):
    job = host.start([program, "run", example])
    return job.wait() == 0 and EXAMPLE_RESULT in job.stdout


def new_environment(folder):
    """It has a Ray of its own, whose files are those of the tests' Ray."""
    run(RAY_BIN / "python", "-m", "venv", "--system-site-packages", folder)
    script = (RAY_BIN / "ray").read_text().partition("\n")[2]
    (folder / "bin/ray").write_text(f"#!{folder}/bin/python\n{script}")
    (folder / "bin/ray").chmod(0o755)
    return folder


def follows_the_tutorial(host, environment, where="--mount=data:/data"):
    """The environment is not activated, and PATH has no Ray."""
    project = shutil.copytree(ROOT / "examples/reviews", host.folder / "home/reviews")
    arguments = ["run", "--secret", "SIGNING_KEY", where, "--", "python", "sweep.py", "--epochs", "5"]
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(TOOLS / "tutorial-wheels")}
    command = ["env", "-C", project, environment / "bin/helio", *arguments]
    job = host.start(command, PATH=SYSTEM_PATH, SIGNING_KEY="correct-horse-battery", **offline)
    assert job.wait() == 0, job.stderr
    assert json.loads((project / "helio-outputs/reviews/best.json").read_text())["epochs"] == 5
    assert (project / "data/model.json").exists()


@pytest.fixture
def wheel():
    (found,) = DIST.glob("*.whl")
    return found


@pytest.fixture
def archive():
    (found,) = DIST.glob("heliostat-*.tar.gz")
    return found


def test_the_demo(host):
    job = host.start([ROOT / "build/demo/bin/helio-demo", ROOT / "examples/primes.yaml"])
    assert job.wait() == 0, job.stderr
    assert EXAMPLE_RESULT in job.stdout


@pytest.mark.parametrize("can_mount", [True, False])
def test_the_wheel_uses_the_ray_of_its_environment(host, wheel, tmp_path, can_mount):
    environment = new_environment(tmp_path / "venv")
    run(environment / "bin/pip", "install", "--no-index", f"{wheel}[ray]")
    if can_mount:
        follows_the_tutorial(host, environment)
    else:
        follows_the_tutorial(host, environment, f"--env=DATA_FOLDER={tmp_path}/home/reviews/data")


def test_as_a_uv_tool_it_is_a_kubectl_plugin_too(wheel, tmp_path):
    home = tmp_path / "a home"
    run(UV, "tool", "install", "--offline", "--python", sys.executable, wheel, HOME=home)
    path = f"{home}/.local/bin:{KUBERNETES_BIN}:{SYSTEM_PATH}"
    assert run("helio", "--version", PATH=path) == helio("--version").stdout
    assert "kubectl ray job submit" in run("kubectl", "ray", "job", "--help", PATH=path)
    assert "why" in run("kubectl", "__complete", "ray", "wh", PATH=path)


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
    platforms = yaml.safe_load((DIST / "ray.yaml").read_text())["spec"]["platforms"]
    (platform,) = [one for one in platforms if one["uri"].endswith(archive.name)]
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


@pytest.mark.long
def test_from_a_git_url_with_pip(host, tmp_path):
    environment = new_environment(tmp_path / "venv")
    # With this machine's settings, since pip downloads the build back end.
    subprocess.run([environment / "bin/pip", "install", f"git+file://{ROOT}"], check=True, cwd=tmp_path)
    assert "kubectl ray" in run(environment / "bin/kubectl-ray", "--help")
    follows_the_tutorial(host, environment)
