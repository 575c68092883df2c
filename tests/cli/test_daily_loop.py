"""What helio init, and the flags of a run, make of a folder."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
import yaml

from harness.manifests import RESTRICTED, cluster_spec, group_pods, ray_job, ray_object
from harness.programs import ROOT, helio

LOCK = """
version = 1
[[package]]
name = "app"
source = { virtual = "." }
dependencies = [
  { name = "ray", extra = ["serve"] },
  { name = "torch", version = "2.5.0+cu121", marker = "sys_platform == 'linux'" },
  { name = "torch", version = "2.5.0", marker = "sys_platform != 'linux'" },
  { name = "tool" },
]
[package.dev-dependencies]
dev = [{ name = "pytest" }]
[[package]]
name = "ray"
version = "2.54.0"
source = { registry = "https://pypi.org/simple" }
[package.optional-dependencies]
serve = [{ name = "fastapi" }]
tune = [{ name = "pytest" }]
[[package]]
name = "torch"
version = "2.5.0+cu121"
source = { registry = "https://example.org/cu" }
dependencies = [{ name = "triton", marker = "python_full_version < '3.13'" }, { name = "fastapi" }]
[[package]]
name = "torch"
version = "2.5.0"
source = { registry = "https://pypi.org/simple" }
[[package]]
name = "tool"
source = { git = "https://example.org/tool?subdirectory=a%2Fb&rev=main#abc123" }
""" + "".join(
    f'[[package]]\nname = "{name}"\nversion = "1.0"\nsource = {{ registry = "https://pypi.org/simple" }}\n'
    for name in ("fastapi", "triton", "pytest")
)


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "9 My_Project"
    folder.mkdir()
    (folder / "train.py").write_text("")
    return folder


def applied(project, *flags, **variables):
    """The job that init writes, as apply would send it."""
    if not (project / "job.yaml").exists():
        assert helio("init", cwd=project).returncode == 0
    result = helio("apply", "-f", "job.yaml", "--dry-run", *flags, cwd=project, **variables)
    assert result.returncode == 0, result.stderr
    job = yaml.safe_load(result.stdout)
    return job, yaml.safe_load(job["spec"]["runtimeEnvYAML"])


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--serve=app:model"],
        [
            "--worker-gpu=1",
            "--autoscaler=v2",
            "--worker-node-selectors=a=on",
            "--",
            "python",
            "a: b #c",
            "{'",
        ],
    ],
)
def test_init_writes_a_short_clean_manifest_that_fits_a_strict_namespace(project, arguments):
    assert helio("init", "made.yaml", *arguments, cwd=project).returncode == 0
    text = (project / "made.yaml").read_text()
    assert len(text.splitlines()) < 65
    lint = helio("lint", project / "made.yaml")
    assert "0 errors and 0 warnings" in lint.stdout + lint.stderr
    manifest = yaml.safe_load(text)
    assert manifest["metadata"]["name"] == "run-9-my-project"
    for pod in group_pods(manifest):
        assert pod["containers"][0]["securityContext"] == RESTRICTED
        assert {"cpu", "memory"} <= pod["containers"][0]["resources"]["limits"].keys()
    assert "exists already" in helio("init", "made.yaml", cwd=project).stderr
    assert (project / "made.yaml").read_text() == text


def test_init_writes_the_cluster_and_the_command_that_the_flags_make(project):
    flags = [
        "--name=j",
        "--worker-gpu=1",
        "--head-ray-start-params=num-cpus=0",
        "--",
        "python",
        "a: b #c",
        "{'",
    ]
    written = yaml.safe_load(helio("init", "-", *flags, cwd=project).stdout)["spec"]
    made = yaml.safe_load(helio("job", "submit", "--dry-run", *flags, cwd=project).stdout)["spec"]
    assert written["entrypoint"] == made["entrypoint"]
    assert written["rayClusterSpec"]["headGroupSpec"]["rayStartParams"] == {"num-cpus": "0"}
    for ours, theirs in zip(group_pods(written), group_pods(made), strict=True):
        assert ours["containers"][0]["image"] == theirs["containers"][0]["image"]
        assert (
            ours["containers"][0]["resources"]["limits"] == theirs["containers"][0]["resources"]["requests"]
        )


def test_a_lock_gives_exact_versions_under_their_conditions_and_chooses_the_image(project):
    (project / "pyproject.toml").write_text('[project]\nrequires-python = ">=3.12"\ndependencies = ["x"]\n')
    (project / "uv.lock").write_text(LOCK)
    assert "come from pyproject.toml and uv.lock" in helio("init", cwd=project).stderr
    job, runtime_env = applied(project)
    assert runtime_env["pip"] == [
        "--extra-index-url https://example.org/cu",
        "fastapi==1.0",
        "tool @ git+https://example.org/tool@abc123#subdirectory=a/b",
        "torch==2.5.0+cu121 ; (sys_platform == 'linux')",
        "torch==2.5.0 ; (sys_platform != 'linux')",
        "triton==1.0 ; (python_full_version < '3.13') and (sys_platform == 'linux')",
    ]
    assert {pod["containers"][0]["image"] for pod in group_pods(job)} == {"rayproject/ray:2.54.0-py312"}


def test_requirements_come_first_and_never_replace_ray(project):
    (project / "pyproject.toml").write_text('[project]\ndependencies = ["other"]\n')
    (project / "requirements.txt").write_text("Ray[data] == 2.55.0\nray-tools\nraytracer==1\n", "utf-16")
    job, runtime_env = applied(project)
    assert runtime_env["pip"] == ["Ray[data]", "ray-tools", "raytracer==1"]
    assert job["spec"]["rayClusterSpec"]["rayVersion"] == "2.55.0"


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_an_env_file_as_people_write_it(project, encoding, newline):
    text = """# settings
export A=1
B = two words  # a comment
C="line\\nbreak # kept"
D='\\n "as is"'
E=
COLOUR=#fff
MAX_TOKENS=5
MAX_TOKEN_LENGTH=2048
HF_TOKEN=hidden-value
PGPASSWORD=hidden-value
DATABASE_URL=postgres://user:hidden-value@db/name
"""
    (project / "env.list").write_text(text, encoding, newline=newline)
    job, runtime_env = applied(project, "--env-file=env.list", "--env=A=3")
    assert runtime_env["env_vars"] == {
        "A": "3",
        "B": "two words",
        "C": "line\nbreak # kept",
        "D": '\\n "as is"',
        "E": "",
        "COLOUR": "#fff",
        "MAX_TOKENS": "5",
        "MAX_TOKEN_LENGTH": "2048",
    }
    assert runtime_env["excludes"] == ["/env.list"]
    assert "hidden-value" not in json.dumps(job)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run", "put the command to run after --"),
        ("run python train.py", "helio run -- python train.py"),
        ("run python train.py --epochs 5", "a command and its flags go after --"),
        ("run job.yaml", "helio init -- COMMAND writes one"),
        ("run train.py", "helio run -- python"),
        ("run --secret ABSENT -- true", "ABSENT is not set"),
        ("run --secret hf_value -- true", "without its value; see"),
        ("run --secret A=hf_value -- true", "without its value; see"),
        ("run --env 1A=b -- true", "--env: a variable's name"),
        ("run --env-file bad.env -- true", "bad.env:2:3: this quote is never closed"),
        ("run --mount data -- true", "as SOURCE:PATH"),
        ("run --mount data:/ -- true", "as SOURCE:PATH"),
        ("run --mount absent:/data -- true", "there is no folder absent"),
        ("run --detach -- true", "--detach is for --on kubernetes"),
        ("run --reload -- true", "--reload is for a RayService"),
        ("run --name Bad_Name -- true", "metadata.name"),
        (f"run {ROOT}/examples/primes.yaml --worker-gpu 1", "--worker-gpu is for a run without a FILE"),
        (f"run {ROOT}/examples/greeter/service.yaml -- true", "do not apply to a RayService"),
        ("job submit --cluster-name c --secret-from s -- true", "need a cluster that is started for the job"),
        ("cp a b", "exactly one of SOURCE and TARGET"),
    ],
)
def test_a_slip_is_refused_before_anything_starts(project, line, message):
    (project / "bad.env").write_text('A=1\nB="hf_value\n')
    result = helio(*line.split(), cwd=project)
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert message in result.stderr
    assert "hf_value" not in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[tool.poetry.dependencies]\nnumpy = "*"', "write them to requirements.txt"),
        ('[project]\ndynamic = ["dependencies"]', "write them to requirements.txt"),
        ('[project]\ndependencies = ["a"]\n[tool.uv.sources]\na = {path = "a"}', "run uv lock"),
        ('[project]\ndependencies = ["ray<2.50"]', "ray<2.50 does not choose a version"),
    ],
)
def test_dependencies_that_cannot_be_followed_are_not_passed_over(project, text, message):
    (project / "pyproject.toml").write_text(text)
    assert message in helio("init", cwd=project).stderr


def test_an_applied_schedule_keeps_no_head_for_its_files(project):
    spec = {"schedule": "* * * * *", "jobTemplate": ray_job("j", "true")["spec"]}
    (project / "job.yaml").write_text(json.dumps(ray_object("RayCronJob", "c", spec)))
    cron = yaml.safe_load(helio("apply", "-f", "job.yaml", "--dry-run", cwd=project).stdout)
    assert cron["spec"]["jobTemplate"]["shutdownAfterJobFinishes"]
    assert "heliostat.dev/keep-outputs" not in cron["metadata"]["annotations"]


def test_broken_toml_is_named_with_its_place(project):
    (project / "pyproject.toml").write_text('[project]\ndependencies = ["a"\nname = "x"\n')
    assert "pyproject.toml:3:1: this is not valid TOML" in helio("init", cwd=project).stderr
    (project / "pyproject.toml").write_text("[*project]\n")
    assert "pyproject.toml:1:2: this is not valid TOML" in helio("init", cwd=project).stderr
    (project / "pyproject.toml").write_text("[project]\ndépendencies = []\n")
    assert "pyproject.toml:2:2: this is not valid TOML" in helio("init", cwd=project).stderr


@pytest.mark.parametrize("mode", ["K8sJobMode", "SidecarMode", "HTTPMode"])
def test_job_submit_takes_any_rayjob(project, mode):
    job = ray_job("j", "python train.py", cluster_spec(), submissionMode=mode, backoffLimit=2)
    (project / "job.json").write_text(json.dumps(job))
    submit = ["job", "submit", "-f", "job.json", "--working-dir=.", "--dry-run"]
    spec = yaml.safe_load(helio(*submit, cwd=project).stdout)["spec"]
    assert (spec["submissionMode"], spec["entrypoint"]) == ("InteractiveMode", "python train.py")
    spec = yaml.safe_load(helio(*submit, "--detach", cwd=project).stdout)["spec"]
    assert (spec["submissionMode"], spec["backoffLimit"]) == ("HTTPMode", 2)


@pytest.mark.parametrize(
    ("command", "shown", "code"),
    [
        ("echo a top-secret b; exit 3", "a *** b\n", 3),
        ("printf top-; sleep 0.3; printf secret; printf ' top-'", "*** top-", 0),
        ("echo 'second line' >&2; kill -9 $$", "***\n", 137),
        ("echo abc; sleep 600 &", "abc\n", 0),
        ("yes top-secret | head -n 200000", "***\n" * 200_000, 0),
    ],
    ids=["whole", "in pieces", "one of its lines", "too short, and a process left behind", "many"],
)
def test_the_filter_hides_secrets_and_nothing_else(command, shown, code):
    secrets = {
        "HELIO_SECRET_A": "top-secret",
        "HELIO_SECRET_B": "first\nsecond line\n",
        "HELIO_SECRET_C": "abc",
    }
    program = (ROOT / "src/run/hide_secrets.py").read_text()
    assert "$" not in program
    with subprocess.Popen(
        [sys.executable, "-Ic", program, command],
        env={**os.environ, **secrets},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert (process.stdout.read(), process.wait()) == (shown, code)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
