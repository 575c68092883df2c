"""Files as people save them, and files that are something else."""

import json
import shlex

import pytest
import yaml

from harness.manifests import cluster_spec, group, ray_cluster, ray_job, workers
from harness.programs import ROOT, helio


def request(*flags):
    result = helio("job", "submit", "--address=127.0.0.1:1", "--dry-run", *flags, "--", "true")
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout), result.stderr


def start_words(manifest):
    objects = json.loads(helio("render", "-", "-o", "json", stdin=json.dumps(manifest).encode()).stdout)
    (head,) = (one for one in objects["items"] if one["kind"] == "Pod")
    return shlex.split(head["spec"]["containers"][0]["args"][0])


def lint(manifest):
    result = helio("lint", "-", stdin=json.dumps(manifest).encode())
    return result.returncode, result.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_file_of_a_job_is_read_in_any_encoding(encoding, tmp_path):
    files = {
        "requirements.txt": "six\r\n",
        ".gitignore": "private.txt\r\n",
        "private.txt": "",
        "env.yaml": f'pip: {tmp_path}/requirements.txt\r\nenv_vars: {{N: "5", RATE: 1e-3}}\r\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode(encoding))
    sent, said = request("--working-dir", tmp_path, "--runtime-env", tmp_path / "env.yaml")
    assert (sent["runtime_env"]["pip"], sent["runtime_env"]["env_vars"]) == (
        ["six"],
        {"N": "5", "RATE": "1e-3"},
    )
    assert "3 files" in said
    assert "left out: private.txt (ignored)" in said


def test_a_variable_called_n_keeps_its_name_in_a_manifest_too(tmp_path):
    job = ray_job("j", "true", runtimeEnvYAML='env_vars: {N: "5"}')
    assert r"{\"N\":\"5\"}" in helio("render", "-", "-o", "json", stdin=json.dumps(job).encode()).stdout


def test_json_in_a_start_parameter_reaches_ray_as_one_word():
    head = group(rayStartParams={"resources": '{"a": 1}', "num-cpus": None})
    words = start_words(ray_cluster("c", cluster_spec(head=head)))
    assert {'--resources={"a": 1}', "--num-cpus=1"} <= set(words)
    assert "second pair of quotes under KubeRay" in lint(ray_cluster("c", cluster_spec(head=head)))[1]
    assert lint(ray_cluster("c", cluster_spec(head=head, enableInTreeAutoscaling=True)))[0] == 1


GPUS = workers(1, container={"resources": {"limits": {"cpu": 1, "memory": "1Gi", "nvidia.com/gpu": 1}}})


@pytest.mark.parametrize(
    ("manifest", "code", "message"),
    [
        (ray_job("j", "true", runtimeEnvYAML="working_dir: ."), 0, "uploads none of your files"),
        (ray_job("j", "true", runtimeEnv="e30="), 1, "under runtimeEnvYAML, after decoding it"),
        (ray_job("j", "true", cluster_spec(GPUS)), 0, "leaves the GPUs taken"),
        (ray_cluster("c", cluster_spec(GPUS, enableInTreeAutoscaling=True)), 0, "may take every GPU"),
        (ray_cluster("c", cluster_spec(head=group(rayStartParams={"num-cpus": "0.5"}))), 1, "a whole number"),
        (ray_cluster("c", cluster_spec(head=group(rayStartParams={"resources": "a=1"}))), 1, "JSON object"),
        (
            ray_cluster("c", cluster_spec(workers(1, container={"resources": {"limits": {"memory": 16}}}))),
            1,
            "16Gi",
        ),
    ],
)
def test_lint_names_what_would_fail_or_cost_later(manifest, code, message):
    result = lint(manifest)
    assert (result[0], message in result[1]) == (code, True), result


@pytest.mark.parametrize(
    ("name", "text", "what"),
    [
        ("up.yaml", "cluster_name: a\nprovider: {type: aws}\n", "a file for ray up"),
        ("train.py", "import ray\n\ndef main():\n    print({'a': 1})\n", "a Python file"),
        ("train", "import ray\nray.init()\n", "a Python file"),
        ("serve.yaml", "applications: [{import_path: 'a:b'}]\n", "a Ray Serve configuration"),
        ("env.yaml", "pip: [six]\n", "a runtime environment"),
    ],
)
@pytest.mark.parametrize("verb", ["run", "lint"])
def test_a_file_of_another_kind_is_named_as_that(verb, name, text, what, tmp_path):
    (tmp_path / name).write_text(text)
    result = helio(verb, tmp_path / name)
    assert result.returncode == 1
    assert f"this is {what}" in result.stdout + result.stderr


def test_a_number_in_a_kubeconfig_is_not_passed_over(tmp_path):
    (tmp_path / "config").write_text(
        "current-context: c\nclusters: [{name: c, cluster: {server: 'https://127.0.0.1:1'}}]\n"
        "contexts:\n- {name: c, context: {cluster: c, namespace: 2024}}\n"
    )
    for line in (["get", "cluster"], ["create", "cluster", "c", "--dry-run"]):
        said = helio(*line, KUBECONFIG=tmp_path / "config").stderr
        assert "config:4:35: contexts[0].context.namespace: must be text; put it in quotes" in said


@pytest.mark.parametrize(("verb", "size"), [("lint", "abc"), ("lint", "1Ki"), ("import", "abc")])
def test_a_bad_size_in_a_shared_profile_is_reported_once(verb, size):
    sdl = yaml.safe_load(helio("render", ROOT / "examples/primes.yaml", "--to", "akash").stdout)
    sdl["deployment"]["ray-head"]["akash"]["profile"] = "workers"
    sdl["profiles"]["compute"]["workers"]["resources"]["memory"]["size"] = size
    result = helio(verb, "-", stdin=yaml.dump(sdl).encode())
    assert (result.stdout + result.stderr).count("workers.resources.memory.size") == 1
