"""What flags make when they are not told otherwise."""

import socket

import pytest
import yaml

from harness.programs import ROOT, helio

KEEPS_OUTPUTS = {"keep-outputs": "24h", "keep-outputs-on-gpus": "15m"}


def made(line):
    words, _, command = line.partition(" -- ")
    result = helio(*words.split(), "--dry-run", *(["--", command] if command else []))
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)


def images(spec):
    groups = [spec["headGroupSpec"], *spec["workerGroupSpecs"]]
    return [one["template"]["spec"]["containers"][0]["image"] for one in groups]


def test_a_cluster_has_a_token_the_current_ray_and_cuda_where_it_has_gpus():
    job = made("job submit --name j --worker-gpu 1 -- true")
    for spec in (job["spec"]["rayClusterSpec"], made("create cluster c --worker-gpu 1")["spec"]):
        assert (spec["rayVersion"], spec["authOptions"]) == ("2.61.0", {"mode": "token"})
        assert images(spec) == ["rayproject/ray:2.61.0", "rayproject/ray:2.61.0-gpu"]
    own = made("create cluster c --worker-gpu 1 --image rayproject/ray:2.54.0-py311 --without-auth")["spec"]
    assert (own["rayVersion"], own["authOptions"]) == ("2.54.0", {"mode": "disabled"})
    assert set(images(own)) == {"rayproject/ray:2.54.0-py311"}
    assert (
        "cannot ask for a token"
        in helio("create", "cluster", "c", "--ray-version=2.46.0", "--dry-run").stderr
    )


@pytest.mark.parametrize(("flags", "most"), [("", 10), ("--worker-replicas 12", 12), ("--max-workers 3", 3)])
def test_an_autoscaler_has_a_limit(flags, most):
    assert (
        made(f"create cluster c --autoscaler v2 {flags}")["spec"]["workerGroupSpecs"][0]["maxReplicas"]
        == most
    )


@pytest.mark.parametrize(
    ("flags", "ttl", "options"),
    [
        ("", 600, {"release-gpus": "true", **KEEPS_OUTPUTS}),
        ("--no-outputs", 600, {"release-gpus": "true"}),
        ("--ttl-seconds-after-finished 5", 5, KEEPS_OUTPUTS),
        ("--keep 30m", None, {"idle-timeout": "30m", "idle-action": "Delete", **KEEPS_OUTPUTS}),
    ],
)
def test_a_jobs_cluster_always_has_an_end(flags, ttl, options):
    job = made(f"job submit --name j {flags} -- true")
    assert job["spec"].get("ttlSecondsAfterFinished") == ttl
    assert job["metadata"]["annotations"] == {
        f"heliostat.dev/{key}": value for key, value in {**options, "keep-log": "true"}.items()
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("create cluster c --head-memory 16", "--head-memory: 16 would be in bytes; did you mean 16Gi?"),
        ("create cluster c --worker-memory 512m", "did you mean 512Mi?"),
        ("create cluster c --worker-ephemeral-storage 100", "did you mean 100Gi?"),
        ("create cluster c --max-workers 3", "--max-workers is for --autoscaler"),
        ("job submit --name j --keep 30 -- true", '--keep: "30" is not a duration'),
        ("job submit --cluster-name c --keep 1h -- true", "--keep is for a cluster that the job makes"),
        ("job submit --cluster-name c --outputs /etc/passwd -- true", "/etc/passwd is not a folder"),
        ("job submit --cluster-name c --max-outputs 5 -- true", "is not a size such as"),
        (f"render {ROOT}/examples/primes.yaml --to akash --gpu-model h1oo", "use h100 if you meant that"),
    ],
)
def test_a_slip_is_refused_before_anything_starts(line, message):
    result = helio(*line.split())
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert message in result.stderr


def test_an_address_where_nothing_listens_is_refused_without_doubt():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = helio("job", "submit", "--address", f"127.0.0.1:{unheard.getsockname()[1]}", "--", "true")
    assert result.returncode == 1
    assert "so nothing was submitted" in result.stderr
