"""Output files from a stand-in for an older Ray, which answers 200 even if it cannot read the file."""

import io
import json
import tarfile
from http.server import BaseHTTPRequestHandler

import pytest

from harness.programs import helio
from harness.servers import serving

ERROR = b"[get_logs] Fetch log error: the agent is not registered"
FILE = bytes(range(256)) * 4096


def archive_naming(name):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as writer:
        writer.addfile(tarfile.TarInfo(name))
    return archive.getvalue()


class Dashboard(BaseHTTPRequestHandler):
    def answer(self, body):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.answer({})

    def do_GET(self):
        if self.path.endswith("small.tar"):
            self.answer(archive_naming("model"))
        elif self.path.startswith("/api/v0/logs/file"):
            self.answer(self.server.sent)
        elif self.path.endswith("/logs"):
            offer = {"files": 1, "large": [self.server.offered], "bytes": self.server.offered}
            self.answer({"logs": f"\n{self.path.split('/')[3]} {json.dumps(offer)}\n"})
        else:
            self.answer({"submission_id": "j", "status": "SUCCEEDED", "driver_node_id": "n"})


def download(folder, offered, sent):
    with serving(Dashboard) as server:
        server.offered, server.sent = len(offered), sent
        return helio("job", "outputs", f"--address=127.0.0.1:{server.server_port}", "--to", folder, "j")


@pytest.mark.parametrize("missing", [len(FILE), 1000, 10, 1])
def test_a_failure_to_read_a_file_is_not_taken_for_its_end(tmp_path, missing):
    result = download(tmp_path, FILE, FILE[:-missing] + ERROR)
    assert result.returncode == 1
    assert "the download of model was cut short" in result.stderr
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("offered", "sent"), [(FILE, FILE + b"more"), (FILE + ERROR, FILE + ERROR)], ids=["grown", "quoting"]
)
def test_a_file_may_grow_or_quote_such_a_failure(tmp_path, offered, sent):
    result = download(tmp_path, offered, sent)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "model").read_bytes() == sent
