"""Where ./dev puts the programs under test, and the tools around them."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("HELIO_BUILD", "build")
HELIO = BUILD / "bin/helio"
APISERVER = BUILD / "bin/helio-apiserver"
PLUGIN = BUILD / "bin/kubectl-ray"
TOOLS = Path(os.environ.get("DEV_CACHE", Path.home() / ".cache/heliostat-dev"))
KUBERNETES_BIN = TOOLS / "kubernetes/bin"
# With conda-forge's etcd 3.4, the API server neither streams lists nor answers them from its cache.
ETCD = Path(os.environ.get("ETCD_BIN") or KUBERNETES_BIN / "etcd")
HELM = TOOLS / "helm/bin/helm"
GRPCURL = TOOLS / "grpcurl/bin/grpcurl"
WEED = TOOLS / "seaweedfs/bin/weed"
TRAEFIK = TOOLS / "traefik/bin/traefik"
DIST = ROOT / "dist"
IMAGE = DIST / "heliostat-image.tar"
APISERVER_IMAGE = DIST / "heliostat-apiserver-image.tar"
RAY_BIN = TOOLS / "ray/bin"
LAST_RELEASE = TOOLS / "last-release/helio"
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
# Where qemu-user finds the shared libraries of an arm64 build.
EMULATION = {name: value for name, value in os.environ.items() if name == "QEMU_LD_PREFIX"}


def path_in(variable):
    """Of something from another project. Without it the test is skipped."""
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


def helio(*arguments, stdin=b"", program=HELIO, cwd=None, **variables):
    """For verbs that start nothing. Returns the finished process, with its output as text."""
    result = subprocess.run(
        [program, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env=EMULATION | variables,
        timeout=60,
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    return result
