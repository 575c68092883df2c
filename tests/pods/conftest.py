"""Real Ray in real Pods, on tests/testbed/cluster."""

import subprocess
import sys

import pytest

from harness import kuberay
from harness.background import Background
from harness.manifests import restricted
from harness.operator_processes import Operators
from harness.programs import ROOT, helio
from harness.testbed import running_testbed, share_the_host
from harness.user import User
from harness.waiting import until


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    with running_testbed(tmp_path_factory.mktemp("pods") / "cluster") as kubectl:
        yield kubectl


@pytest.fixture
def kubectl(cluster, request, tmp_path):
    """In a namespace that admits only restricted Pods, unless the test is marked otherwise."""
    inside = cluster.in_new_namespace()
    # Pods write there, and not as root.
    tmp_path.chmod(0o777)
    if not request.node.get_closest_marker("unrestricted"):
        inside.enforce_restricted()
        share_the_host(inside)
        inside.adaptations.append(restricted)
    yield inside
    print(inside("get", "all,events"))
    inside("delete", "namespace", inside.namespace, "--wait=false")
    inside("delete", "pods", "--all", "--grace-period=1", "--wait=false")


@pytest.fixture
def home(cluster):
    """The operator's own namespace, where only the most restricted Pods are admitted."""
    inside = cluster.in_new_namespace()
    inside.enforce_restricted()
    yield inside
    print(inside.attempt("logs", "deployment/heliostat", "--tail=60").stdout)
    inside("delete", "deployments,pods", "--all", "--wait=false")


@pytest.fixture
def install_operator(kubectl, home):
    """Runs the operator as its Deployment, from its image, with Roles in the test's namespace."""

    def install(*flags, ready="Reconciling"):
        manifests = helio(
            "install", "--skip-crds", "-n", home.namespace, "--watch-namespace", kubectl.namespace, *flags
        )
        subprocess.run(
            [*home.prefix, "kubectl", "apply", "-f", "-"], input=manifests.stdout, text=True, check=True
        )
        until(lambda: ready in home.attempt("logs", "deployment/heliostat").stdout, "the operator")

    return install


@pytest.fixture
def start_operator(kubectl, tmp_path):
    """As a plain process, which comes back from SIGKILL without the kubelet's growing delays."""
    with Operators(kubectl, tmp_path, "--enable-leader-election=false") as operators:
        yield operators


@pytest.fixture(params=["ours", pytest.param("kuberays", marks=pytest.mark.long)])
def either_crds(request, kubectl):
    if request.param == "kuberays":
        kuberay.install_crds(kubectl)
    yield
    kubectl.install_crds()


@pytest.fixture(params=["ours", pytest.param("kuberay", marks=[pytest.mark.long, pytest.mark.unrestricted])])
def _either_operator(request, kubectl, start_operator, tmp_path):
    operator = start_operator() if request.param == "ours" else kuberay.start(kubectl, tmp_path)
    yield
    operator.close()


class Callers(Background):
    def expect(self, greeting):
        self.wait_for(f"{greeting}, world!")

    def expect_more(self):
        before = len(self.stdout)
        until(lambda: len(self.stdout) > before, "another answer")

    def failures(self):
        return [line for line in self.stdout.splitlines() if not line.endswith(", world!")]


@pytest.fixture
def start_callers(kubectl, tmp_path):
    started = []

    def start(name="s-serve-svc", address="", host=""):
        """Calls the Service of that name, or else `address` with the header Host."""
        address = address or f"{name}.{kubectl.namespace}.svc.cluster.local:8000"
        # Ready says nothing of how far kube-proxy or a Gateway has come.
        probe = ["curl", "--noproxy", "*", "-sf", "-m", "5", "-H", f"Host: {host or address}", address]
        until(lambda: subprocess.run([*kubectl.prefix, *probe], capture_output=True).returncode == 0, address)
        command = [sys.executable, "-uP", ROOT / "tests/harness/callers.py", address, host]
        started.append(Callers([*kubectl.prefix, *command], tmp_path, f"callers-{len(started)}"))
        return started[-1]

    yield start
    for callers in started:
        callers.close()


@pytest.fixture
def user(kubectl, tmp_path):
    (tmp_path / "home").mkdir()
    with User(kubectl, tmp_path / "home") as one:
        yield one
