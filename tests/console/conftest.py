"""The console in Chromium, on a test cluster with real Ray and a real OIDC provider."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from harness.background import Background
from harness.browser import Visit, running_browser
from harness.programs import ROOT, TOOLS
from harness.showcase import Showcase
from harness.testbed import running_testbed

ISSUER = "https://10.244.0.1:9443"
# The Service's own address is not known before the console must be told where it is.
SERVICE_IP = "10.96.0.90"
CONSOLE = f"http://{SERVICE_IP}"


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("console")


@pytest.fixture(scope="package")
def cluster(folder):
    with running_testbed(folder / "cluster", oidc_client="console") as kubectl:
        yield kubectl


@pytest.fixture(scope="package")
def provider(cluster, folder):
    script = [TOOLS / "node/bin/node", ROOT / "web/test/oidc-provider.js", ISSUER, 9443]
    files = [folder / "cluster/tls.crt", folder / "cluster/tls.key"]
    with closing(
        Background([*cluster.prefix, *script, *files, f"{CONSOLE}/login/callback"], folder, "oidc")
    ) as one:
        one.wait_for("listening")
        yield one


@pytest.fixture(scope="package")
def showcase(cluster, folder, provider):
    made = Showcase(cluster, folder)
    secret = ["--from-literal=OIDC_CLIENT_SECRET=s3cret+/", f"--from-file=OIDC_CA={folder}/cluster/tls.crt"]
    made.home("create", "secret", "generic", "oidc", *secret)
    spec = {
        "clusterIP": SERVICE_IP,
        "selector": {"app.kubernetes.io/name": "heliostat-history"},
        "ports": [{"port": 80, "targetPort": "console"}],
    }
    made.home.apply({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "console"}, "spec": spec})
    made.install(
        f"--console-url={CONSOLE}",
        f"--oidc-issuer={ISSUER}",
        "--oidc-client-id=console",
        "--oidc-secret=oidc",
    )
    made.populate()
    made.start_ray()
    with made.user:
        yield made
    print(made.home.attempt("logs", "deployment/heliostat-history", "--tail=40").stdout)


@pytest.fixture(scope="package")
def browser(cluster, folder):
    with running_browser(folder, cluster.prefix) as one:
        yield one


@pytest.fixture
def visit(browser, showcase, tmp_path):
    """Opens a browser of its own at the console in the cluster, or at another origin."""
    visits = []

    def start(origin=CONSOLE):
        visits.append(Visit(browser, origin))
        return visits[-1]

    yield start
    for number, one in enumerate(visits):
        one.page.screenshot(path=tmp_path / f"last-{number}.png")
        print(one.page.url, one.page.locator("body").inner_text()[:3000])
        one.close()


@pytest.fixture
def log_in(visit, showcase):
    """With the token of a new service account, which has a role in one namespace or in all."""

    def start(name, role, namespace=None):
        home = showcase.home
        if name not in home.names("serviceaccounts"):
            home("create", "serviceaccount", name)
            kind, where = ("rolebinding", ["-n", namespace]) if namespace else ("clusterrolebinding", [])
            home("create", kind, name, f"--clusterrole={role}", f"--serviceaccount=heliostat:{name}", *where)
        one = visit()
        one.page.goto("/")
        # As it comes out of a terminal.
        one.page.get_by_label("Kubernetes token").fill(f" Bearer {home('create', 'token', name).strip()} ")
        one.page.get_by_role("button", name="Log in with the token").click()
        expect(one.page.get_by_role("heading", name="Overview")).to_be_visible()
        return one

    return start


@pytest.fixture
def admin(log_in):
    return log_in("platform", "cluster-admin")


@pytest.fixture
def engineer(log_in):
    """May edit in the namespace research, and can neither see nor list any other."""
    return log_in("ada", "edit", "research")


@pytest.fixture
def run_id(showcase):
    return lambda name: json.loads(showcase.user("history", name, "-o", "json"))["items"][0]["id"]
