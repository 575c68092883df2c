import pytest

from harness.control_plane import ControlPlane
from harness.operator_processes import Operators
from harness.tpu import IdentityWatch
from harness.user import User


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


@pytest.fixture
def identities(kubectl, tmp_path):
    watch = IdentityWatch(kubectl, tmp_path)
    yield watch
    watch.kill()
    kubectl("delete", "rayclusters", "--all", "--wait=false")


@pytest.fixture
def user(kubectl, tmp_path):
    (tmp_path / "home").mkdir()
    with User(kubectl, tmp_path / "home") as one:
        yield one
