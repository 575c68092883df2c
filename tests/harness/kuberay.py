"""KubeRay's own operator, as a peer. Tests that need it are skipped unless these variables name it:

KUBERAY_BIN, its program; KUBERAY_CRDS, the folder of its CRDs; KUBERAY_SAMPLES, that of its sample manifests.
"""

import os
from pathlib import Path

import pytest

from harness.background import Background


def path_in(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


def install_crds(kubectl):
    kubectl("apply", "--server-side", "--force-conflicts", "-f", path_in("KUBERAY_CRDS"))
    kubectl("wait", "crd", "--all", "--for", "condition=Established", "--timeout", "120s")


def command(kubectl, lease_namespace):
    return [
        *kubectl.prefix,
        path_in("KUBERAY_BIN"),
        f"--kubeconfig={kubectl.kubeconfig}",
        f"--watch-namespace={kubectl.namespace}",
        f"--leader-election-namespace={lease_namespace}",
        "--metrics-addr=0",
        "--health-probe-bind-address=0",
    ]


def start(kubectl, folder, name="kuberay", lease_namespace=None):
    return Background(command(kubectl, lease_namespace or kubectl.namespace), folder, name)
