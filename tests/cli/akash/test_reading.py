"""`import`, `render` and `lint` on SDL that somebody else wrote."""

import json
import subprocess

import pytest
import yaml

from harness import akash
from harness.akash import CHAIN, GO, PUBLISHED_SDL, TYPESCRIPT
from harness.manifests import cluster_spec, ray_cluster, workers
from harness.programs import ROOT, SYSTEM_PATH, helio

PUBLISHED = PUBLISHED_SDL.read_text()


def ray_container(group):
    return group["template"]["spec"]["containers"][0]


def test_the_published_file_imports_to_a_head_and_a_worker():
    (cluster,) = akash.imported(PUBLISHED, "--name", "mine")
    head, (worker,) = cluster["spec"]["headGroupSpec"], cluster["spec"]["workerGroupSpecs"]
    limits = {"cpu": "5", "nvidia.com/gpu": "1", "memory": "25Gi", "ephemeral-storage": "10G"}
    assert [ray_container(one)["resources"] for one in (head, worker)] == [{"limits": limits}] * 2
    assert (cluster["metadata"]["name"], worker["replicas"], head["rayStartParams"]["port"]) == (
        "mine",
        1,
        "6380",
    )
    assert {"address", "max-worker-port"}.isdisjoint(worker["rayStartParams"])
    assert [one for one in akash.findings("-", stdin=json.dumps(cluster)) if one["severity"] == "error"] == []


def with_worker(**fields):
    sdl = yaml.safe_load(PUBLISHED)
    sdl["services"]["ray-worker"].update(fields)
    return sdl


@pytest.mark.parametrize(
    "before", ["true", "# join", "true # why", "true &", "cat >/dev/null <<END\nx\nEND", "false"]
)
def test_an_imported_worker_starts_ray_whatever_comes_before(before, tmp_path):
    (tmp_path / "ray").write_text('#!/bin/sh\necho "$1"')
    (tmp_path / "ray").chmod(0o755)
    sdl = with_worker(command=["sh", "-xc", f"{before}\nray start --address=ray-head:6380 --block"])
    pod = json.loads(helio("render", "-", "-o", "json", stdin=json.dumps(sdl).encode()).stdout)["items"][-1]
    ray = pod["spec"]["containers"][0]
    result = subprocess.run(
        [*ray["command"], *ray["args"]],
        env={"PATH": f"{tmp_path}:{SYSTEM_PATH}"},
        capture_output=True,
        text=True,
    )
    assert result.stdout == "start\n"


def test_disks_add_up_and_a_token_in_a_file_stays_in_force():
    sdl = with_worker(env=["RAY_AUTH_MODE=token", "RAY_AUTH_TOKEN_PATH=/token"])
    sdl["profiles"]["compute"]["ray-worker"]["resources"]["storage"].append({"name": "more", "size": "1G"})
    ray = ray_container(akash.imported(sdl)[0]["spec"]["workerGroupSpecs"][0])
    assert ray["resources"]["limits"]["ephemeral-storage"] == "11G"
    assert [one["name"] for one in ray["env"]] == ["RAY_AUTH_MODE", "RAY_AUTH_TOKEN_PATH"]


def test_shared_memory_that_is_not_of_class_ram_draws_a_warning():
    exported = helio("render", ROOT / "examples/primes.yaml", "--to", "akash")
    assert "backoffLimit" not in exported.stderr
    for written, warns in (("ram", False), ("RAM", True)):
        result = helio(
            "import", "-", stdin=exported.stdout.replace("class: ram", f"class: {written}").encode()
        )
        assert ("is read as a disk" in result.stderr) == warns


def test_lint_sees_a_worker_that_joins_another_address():
    text = helio("lint", "-", stdin=PUBLISHED.replace("--address=ray-head", "--address=haed").encode()).stdout
    assert 'joins "haed:6380", which is not the head; use --address=ray-head:6380' in text


def test_render_takes_it_directly():
    objects = json.loads(helio("render", PUBLISHED_SDL, "-o", "json").stdout)["items"]
    assert [one["kind"] for one in objects] == ["Secret", "Service", "Pod", "Pod"]


def test_a_token_moves_to_a_secret():
    sdl = akash.export(ray_cluster("c", cluster_spec(workers(1))))
    token = akash.variables_of(sdl["services"]["ray-head"])["RAY_AUTH_TOKEN"]
    cluster, secret = akash.imported(sdl)
    assert cluster["spec"]["authOptions"] == {"mode": "token", "secretName": secret["metadata"]["name"]}
    assert secret["stringData"] == {"auth_token": token}
    assert token not in json.dumps(cluster)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ((ROOT / "examples/primes.yaml").read_text(), "is not an SDL"),
        ("services: [", "<stdin>:2:1: error"),
        (PUBLISHED.replace('      - "--head"\n', ""), "must run ray start --head once, not 0 times"),
        (PUBLISHED.replace("count: 1", "count: 2"), "must run ray start --head once, not 2 times"),
        (PUBLISHED.replace("profile: ray-head", "profile: ray-haed"), "did you mean ray-head?"),
        (PUBLISHED.replace("size: 10Gi", "size: lots"), "memory.size"),
    ],
    ids=range(6),
)
def test_what_cannot_be_imported_is_refused(text, complaint):
    result = helio("import", "-", stdin=text.encode())
    assert (result.returncode, result.stdout) == (1, "")
    assert complaint in result.stderr


def test_lint_finds_each_flaw_of_the_published_file():
    found = {(one["path"], one["severity"], *one["refusedBy"]) for one in akash.findings(PUBLISHED_SDL)}
    expected = {
        ("services.ray-head.expose[0]", "warning"),
        ("services.ray-head.expose[1]", "warning"),
        ("services.ray-head.expose[2].to[0].service", "note"),
        ("services.ray-worker.expose[0]", "warning"),
        ("services.ray-worker.expose[1]", "warning"),
        ("services.ray-worker.command", "warning"),
    }
    for name in ("ray-head", "ray-worker"):
        expected |= {
            (f"services.{name}.image", "warning"),
            (f"services.{name}.expose", "note"),
            (f"profiles.compute.{name}.resources.storage[0].size", "error", GO),
            (f"profiles.compute.{name}.resources.storage[1].size", "note"),
            (f"profiles.placement.westcoast.pricing.{name}.denom", "error", CHAIN),
            (f"profiles.placement.westcoast.pricing.{name}.amount", "note"),
        }
    assert found == expected
    text = helio("lint", PUBLISHED_SDL).stdout
    assert "leaves 6 worker ports for 5 CPUs" in text
    assert "does not wait for the head" in text
    assert (
        f"{PUBLISHED_SDL}:78:13: error: profiles.compute.ray-head.resources.storage[0].size: "
        '"10Gb" is not a size such as 10Gi or 10G; the other parser takes it for 10G '
        "(refused by: Go parser) [wrong-value]"
    ) in text.splitlines()


@pytest.mark.parametrize(
    ("old", "new", "judges"),
    [
        ("count: 1", "count: 0", [TYPESCRIPT]),
        ("units: 1", "units: 385", [GO, CHAIN]),
        ("amount: 1000", "amount: 10000001", [GO, CHAIN]),
        ("denom: uact", "denom: uakt", [CHAIN]),
        ("global: true", "global: yes", [TYPESCRIPT]),
        ("global: true", "global: false", [GO]),
        ("    image:", "    depends_on: []\n    image:", [TYPESCRIPT]),
        ("services:", "extra: 1\nservices:", [TYPESCRIPT, GO]),
    ],
)
def test_lint_says_who_objects(old, new, judges):
    sound = akash.exported_text(ray_cluster("c", cluster_spec()))
    errors = [one for one in akash.findings("-", stdin=sound.replace(old, new)) if one["severity"] == "error"]
    assert [one["refusedBy"] for one in errors] == [judges]


def test_lint_sees_a_worker_that_cannot_reach_its_head():
    sdl = akash.export(ray_cluster("c", cluster_spec(workers(1))))
    del sdl["services"]["workers"]["env"], sdl["services"]["ray-head"]["expose"][0]["to"]
    paths = [one["path"] for one in akash.findings("-", stdin=yaml.safe_dump(sdl))]
    assert paths == ["services.ray-head.expose", "services.workers.env"]
