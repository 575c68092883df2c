import pytest

from harness.apiserver import ApiServer, token_with
from harness.waiting import until


@pytest.fixture
def start_server(kubectl, tmp_path):
    """With an administrator's kubeconfig, of which callers must get nothing."""
    started = []

    def start(*flags):
        started.append(ApiServer(kubectl, tmp_path, *flags))
        return started[-1]

    yield start
    for one in started:
        one.close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def token(kubectl):
    made = token_with(kubectl)
    until(lambda: kubectl.attempt("--token", made, "get", "rayjobs").returncode == 0, "the role")
    return made


@pytest.fixture
def api(server, token):
    """A caller with rights in the test's namespace, where the template "small" is."""
    caller = server.caller(token)
    caller.add_template()
    return caller
