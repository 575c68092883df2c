"""Ray's own client is the judge of what a folder is called and what it holds."""

import io
import json
import re
import subprocess
import zipfile
from http.server import BaseHTTPRequestHandler

import pytest

from harness.programs import RAY_BIN, helio
from harness.servers import serving

FOLDERS = {
    "empty": {},
    "empty folders and files": {"a/b/": None, "c": "", "d/e/f.py": "x"},
    "odd names": {
        "a b.py": "1",
        "ü/日本.txt": "2",
        "-x": "3",
        "#y": "4",
        "q'\"": "5",
        "[z]": "6",
        "l" * 200: "7",
    },
    "defaults": {".git/a": "1", "venv/b": "2", "x/.venv/c": "3", "x/__pycache__/d.pyc": "4", "venv.py": "5"},
    "nested ignore files": {
        ".gitignore": "*.log\n!keep.log\n/top\nbuild/\n",
        **dict.fromkeys(
            ["a.log", "keep.log", "top", "s/top", "build/x", "s/build", "s/b.log", "s/c.tmp"], "1"
        ),
        "s/.rayignore": "*.tmp\n!b.log\n",
    },
    "patterns": {
        ".gitignore": "a/**/z\r\n**/cache\r\n[0-9]?.txt\r\n\\#x\r\ntrailing  \r\n# c\r\nd/*\r\n!d/kept\r\n",
        **dict.fromkeys(["a/z", "a/b/z", "b/z", "p/cache/q", "1a.txt", "a1.txt", "#x", "trailing"], "1"),
        **dict.fromkeys(["d/kept", "d/other", "d/e/f"], "2"),
    },
    "excluded by the environment": {"data/big.bin": "1", "s/data": "2", "s/x.csv": "3", "y.csv": "4"},
    "links": {"real/a.py": "1", "to-file": "-> real/a.py", "to-folder": "-> real"},
    "large": {"big": "0123456789abcdef" * (1 << 20), "same": "1", "s/same": "1"},
}
EXCLUDES = ["/data", "*.csv", "!y.csv"]
JUDGE = """
import json, sys, tempfile, zipfile
from ray._private.runtime_env import packaging, py_modules, working_dir

def judge(folder):
    held = {}
    def upload(path, excludes=None, include_parent_dir=False, is_file=False):
        with tempfile.TemporaryDirectory() as scratch:
            file = packaging.Path(scratch) / "p.zip"
            packaging.create_package(path, file, True, include_parent_dir, excludes)
            held[include_parent_dir] = sorted(zipfile.ZipFile(file).namelist())
    env = {"working_dir": folder, "py_modules": [folder], "excludes": json.loads(sys.argv[1])}
    upload_module = lambda path, **options: upload(path, options["excludes"], True)
    env = py_modules.upload_py_modules_if_needed(env, include_gitignore=True, upload_fn=upload_module)
    env = working_dir.upload_working_dir_if_needed(env, include_gitignore=True, upload_fn=upload)
    (module,) = env["py_modules"]
    return {"working_dir": [env["working_dir"], held[False]], "py_modules": [module, held[True]]}

print(json.dumps({folder: judge(folder) for folder in sys.argv[2:]}))
"""


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    folders = {}
    for name, files in FOLDERS.items():
        folder = folders[name] = tmp_path_factory.mktemp("code")
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                (folder / path).mkdir()
            elif text.startswith("-> "):
                (folder / path).symlink_to(text[3:])
            else:
                (folder / path).write_text(text)
    command = [RAY_BIN / "python", "-c", JUDGE, json.dumps(EXCLUDES), *folders.values()]
    verdicts = json.loads(subprocess.check_output(command, env={"LANG": "C.UTF-8"}))
    return {name: (folder, verdicts[str(folder)]) for name, folder in folders.items()}


class Dashboard(BaseHTTPRequestHandler):
    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.answer(404, b"does not exist")

    def do_PUT(self):
        self.server.received[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(200, b"{}")

    def do_POST(self):
        self.do_PUT()


@pytest.fixture
def dashboard():
    with serving(Dashboard) as server:
        server.received = {}
        yield server


@pytest.mark.parametrize("key", ["working_dir", "py_modules"])
@pytest.mark.parametrize("name", FOLDERS)
def test_a_package_has_the_name_and_the_files_that_rays_client_gives_it(name, key, judged, dashboard):
    folder, verdict = judged[name]
    uri, files = verdict[key]
    environment = {key: str(folder) if key == "working_dir" else [str(folder)], "excludes": EXCLUDES}
    flags = [f"--address=127.0.0.1:{dashboard.server_port}", "--runtime-env-json", json.dumps(environment)]
    result = helio("job", "submit", "--no-wait", *flags, "--", "true")
    assert result.returncode == 0, result.stderr
    sent = json.loads(dashboard.received["/api/jobs/"])["runtime_env"][key]
    if key == "working_dir":
        # An ending of its own gives each job its own folder.
        assert re.fullmatch(uri.removesuffix(".zip") + r"_\w{12}\.zip", sent)
        uri = sent
    else:
        assert sent == [uri]
    archive = zipfile.ZipFile(
        io.BytesIO(dashboard.received["/api/packages/gcs/" + uri.removeprefix("gcs://")])
    )
    assert (archive.testzip(), sorted(archive.namelist())) == (None, files)
