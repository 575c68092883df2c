"""KubeRay's own operator, as a peer. Tests that need it are skipped unless these variables name it:

KUBERAY_BIN, its program; KUBERAY_CRDS, the folder of its CRDs; KUBERAY_SAMPLES, that of its sample manifests.
"""

from harness.background import Background
from harness.manifests import KUBERAYS_RAY_VERSION, on_ray
from harness.programs import path_in


def install_crds(kubectl):
    kubectl.apply_crds(path_in("KUBERAY_CRDS"))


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


def on_its_ray(manifest):
    return on_ray(KUBERAYS_RAY_VERSION, manifest)


def start(kubectl, folder, name="kuberay", lease_namespace=None, flags=()):
    kubectl.adaptations.append(on_its_ray)
    return Background([*command(kubectl, lease_namespace or kubectl.namespace), *flags], folder, name)
