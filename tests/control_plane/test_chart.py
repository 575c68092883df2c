"""What the chart does that depends on the cluster it is installed in."""

import subprocess

import pytest

from harness.control_plane import ControlPlane
from harness.programs import HELM, ROOT, helio

DEFAULT_CLASS = {
    "apiVersion": "storage.k8s.io/v1",
    "kind": "StorageClass",
    "metadata": {"name": "disk", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
    "provisioner": "example.com/disk",
}


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    """Of a cluster of its own, as the chart's objects have no namespace."""
    with ControlPlane(tmp_path_factory.mktemp("chart")) as plane:
        plane.start()
        yield plane.kubectl


def helm(kubectl, *words):
    command = [HELM, "--kubeconfig", kubectl.kubeconfig, *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_history_is_left_out_only_where_nothing_could_give_it_a_volume(kubectl):
    def preview(*values):
        return helm(kubectl, "install", "h", ROOT / "charts/heliostat", "--dry-run=server", *values)

    claim = "kind: PersistentVolumeClaim"
    without = preview()
    assert claim not in without
    assert "--recorder" not in without
    assert "the cluster has no default StorageClass" in without
    assert claim in preview("--set=history.enabled=true")
    assert claim in preview("--set=history.storageClassName=fast")
    kubectl.apply(DEFAULT_CLASS)
    assert claim in preview()


def test_the_hook_upgrades_our_crds_and_leaves_others_alone(kubectl):
    def crd(name):
        return kubectl.get("crd", name)["spec"]["versions"][0]

    kubectl.install_crds()
    ours = crd("rayjobs.ray.io")
    kubectl.set("crd", "rayjobs.ray.io", "/spec/versions/0/additionalPrinterColumns", [])
    foreign = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    kubectl.set("crd", "rayservices.ray.io", "/spec/versions/0/schema", foreign)
    helio("crds", "--upgrade", "--kubeconfig", kubectl.kubeconfig)
    assert crd("rayjobs.ray.io") == ours
    assert crd("rayservices.ray.io")["schema"] == foreign
