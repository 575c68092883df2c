"""Job logs from a stand-in for an older Ray, which answers 200 even if it cannot read the file."""

import json
from http.server import BaseHTTPRequestHandler

import pytest

from harness.programs import helio
from harness.servers import serving

LOG = "".join(f"line {number}\n" for number in range(20))
ERROR = "[get_logs] Fetch log error: the agent is not registered"


class Dashboard(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, *chunks):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in [*chunks, ""]:
            self.wfile.write(f"{len(chunk):x}\r\n{chunk}\r\n".encode())

    def do_GET(self):
        if self.path.startswith("/api/v0/logs/file"):
            self.server.status = "SUCCEEDED"
            self.answer(*self.server.file)
        elif self.path == "/api/jobs/j/logs":
            self.answer(json.dumps({"logs": LOG}))
        else:
            status = self.server.status
            self.server.status = "RUNNING" if status == "PENDING" else status
            self.answer(json.dumps({"submission_id": "j", "status": status, "driver_node_id": "n"}))


@pytest.fixture
def dashboard():
    with serving(Dashboard) as server:
        yield server


@pytest.mark.parametrize(("status", "flags"), [("SUCCEEDED", []), ("PENDING", ["--follow"])])
@pytest.mark.parametrize("file", [[LOG], [ERROR], [LOG[:40], ERROR], [LOG[:40], *ERROR]])
def test_a_failure_to_read_the_file_is_not_taken_for_its_text(dashboard, file, status, flags):
    dashboard.file, dashboard.status = file, status
    result = helio("job", "logs", f"--address=127.0.0.1:{dashboard.server_port}", *flags, "j")
    assert (result.returncode, result.stdout) == (0, LOG), result.stderr
