import pytest

from harness.control_plane import ControlPlane
from harness.kubernetes import Operators


@pytest.fixture(scope="package")
def control_plane(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("control-plane")) as plane:
        plane.start()
        plane.kubectl.install_crds()
        yield plane


@pytest.fixture(scope="package")
def operator_kubeconfig(control_plane):
    return control_plane.install()


@pytest.fixture
def kubectl(control_plane):
    return control_plane.kubectl.in_new_namespace()


@pytest.fixture
def start_operator(kubectl, operator_kubeconfig, tmp_path):
    with Operators(kubectl, tmp_path, f"--kubeconfig={operator_kubeconfig}") as operators:
        yield operators
