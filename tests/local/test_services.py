import json
import shlex
import signal

import pytest
import yaml

from harness.manifests import ray_job
from harness.programs import ROOT

EXAMPLE = ROOT / "examples/greeter/service.yaml"


def test_the_example_serves_on_loopback_alone_until_it_is_interrupted(host):
    run = host.run(EXAMPLE)
    run.wait_for("/greet")
    assert run.stdout == "http://127.0.0.1:8000/greet\n"
    assert host.shell("curl -s 'http://127.0.0.1:8000/greet?name=Ada'") == "Hello, Ada!"
    assert [line for line in host.shell("ss -Hlntu").splitlines() if "127.0.0.1" not in line.split()[4]] == []

    run.process.send_signal(signal.SIGINT)
    assert run.wait() == 0
    assert host.processes() == []


@pytest.mark.long
def test_an_application_that_cannot_be_deployed_ends_the_run_with_the_cause(host):
    service = yaml.safe_load(EXAMPLE.read_text())
    service["spec"]["serveConfigV2"] = json.dumps({"applications": [{"import_path": "absent:app"}]})
    run = host.run(service)
    assert run.wait() == 1
    assert "No module named 'absent'" in run.stderr


CLOSES_CONNECTIONS = """
import http.client, subprocess, sys
from ray import serve

serve.run(serve.deployment(lambda: "hello", name="hello").bind())
kept = http.client.HTTPConnection("127.0.0.1:8000")
kept.request("GET", "/")
assert kept.getresponse().read() == b"hello"
helper = subprocess.Popen([sys.executable, "-c", open(sys.argv[1]).read(), "60"])
while kept.sock and helper.poll() is None:
    kept.request("GET", "/")
    assert kept.getresponse().read() == b"hello"
assert not kept.sock and helper.wait() == 0
"""


def test_the_operators_helper_ends_a_kept_connection_between_two_requests(host):
    script = ROOT / "src/plan/cluster/disruption/close_connections.py"
    run = host.run(ray_job("c", shlex.join(["python", "-c", CLOSES_CONNECTIONS, str(script)])))
    assert run.wait() == 0, run.stdout
