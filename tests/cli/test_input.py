import json
import subprocess

import pytest
import yaml

from harness.limits import BEYOND_LIMITS
from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.programs import KUBERNETES_BIN, ROOT, helio

EXAMPLE = ROOT / "examples/primes.yaml"
TEXT = EXAMPLE.read_text()
OBJECT = yaml.safe_load(TEXT)
OTHER = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "other"}}

SPELLINGS = {
    "crlf and a byte-order mark": b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode(),
    "utf-16": TEXT.encode("utf-16"),
    "json with tabs": json.dumps(OBJECT, indent="\t").encode(),
    "json stream": (json.dumps(OTHER) + json.dumps(OBJECT)).encode(),
    "list": yaml.dump(
        {"apiVersion": "v1", "kind": "List", "items": [OTHER, OBJECT]}, sort_keys=False
    ).encode(),
    "several documents": f"---\n{yaml.dump(OTHER)}---\n# nothing\n---\n{TEXT}---\n".encode(),
    "v1alpha1": TEXT.replace("ray.io/v1", "ray.io/v1alpha1").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_manifest_renders_alike(spelling):
    result = helio("render", "-", stdin=SPELLINGS[spelling])
    assert (result.stderr, result.stdout) == ("", helio("render", EXAMPLE).stdout)


def test_yaml_and_json_output_hold_the_same_objects():
    listed = json.loads(helio("render", EXAMPLE, "-o", "json").stdout)
    assert listed["kind"] == "List"
    assert listed["items"] == list(yaml.safe_load_all(helio("render", EXAMPLE).stdout))
    assert [item["kind"] for item in listed["items"]] == [
        "RayCluster",
        "Secret",
        "Service",
        "Pod",
        "Pod",
        "Pod",
        "Service",
        "Job",
    ]


def test_values_mean_what_they_mean_to_kubectl(tmp_path):
    manifest = """
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: ray}]
        specimens:
          numbers: [0777, 0o17, 0x1f, 0b11, -0x2, 1_000, 08, +5, 1e3, 2.50, .5, 1.]
          not_numbers: [1:30, 2024-01-01, 0.1.2, 1e, +, .]
          words: [yes, No, on, OFF, y, N, ~, null, Null, nULL, "yes", !!str 5, !!float 1, =, !local x]
          keys: {y: 1, 1: 2, 0x10: 3, 1.5: 4}
          a: &a {p: 1, q: 1}
          b: &b {q: 2, r: 2}
          merged: [{<<: [*a, *b], p: 3}, {p: 3, <<: *a}, {"<<": 1}]
          folded: >-
            one
            two

            three
"""
    command = [KUBERNETES_BIN / "kubectl", "annotate", "--local", "-f", "-", "a=b", "-o", "json"]
    theirs = json.loads(subprocess.check_output(command, input=manifest.encode(), env={"HOME": tmp_path}))
    ours = json.loads(helio("render", "-", "-o", "json", stdin=manifest.encode()).stdout)
    assert (
        ours["items"][1]["spec"]["specimens"]
        == theirs["spec"]["headGroupSpec"]["template"]["spec"]["specimens"]
    )


@pytest.mark.parametrize("verb", ["run", "render"])
def test_every_fault_is_reported_with_its_place_before_anything_starts(verb, tmp_path):
    file = tmp_path / "job.yaml"
    file.write_text(TEXT.replace("replicas: 2", "replica: 2").replace("4Gi", "4GB"))
    result = helio(verb, file)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.splitlines() == [
        f"{file}:39:36: error: "
        "spec.rayClusterSpec.headGroupSpec.template.spec.containers[0].resources.limits.memory: "
        'expected a quantity such as 2, 500m or 4Gi, found the text "4GB"; did you mean 4Gi?',
        f"{file}:42:9: error: "
        "spec.rayClusterSpec.workerGroupSpecs[0].replica: unknown field; did you mean replicas?",
    ]


@pytest.mark.parametrize(
    ("arguments", "manifest", "code", "message"),
    [
        (["render", "absent.yaml"], None, 1, "cannot read absent.yaml: No such file"),
        (["render", "/"], None, 1, "cannot read /: Is a directory"),
        (["render", "-"], None, 1, "RayJob or RayCluster: it is empty"),
        (["render", "-"], OTHER, 1, "only ConfigMap"),
        (
            ["render", "-"],
            ray_cluster("c", cluster_spec(workers(2**31 - 1))),
            1,
            "more than the 20000 worker",
        ),
        (["render", "-", "-o", "xml"], OBJECT, 2, "xml not in {yaml,json}"),
        (["run", "-"], ray_cluster("c", cluster_spec(workers(10**6))), 1, "run with --max-workers"),
        (
            ["run", "-"],
            ray_job("j", "true", runtimeEnvYAML="working_dir: absent"),
            1,
            "absent, which does not exist",
        ),
        (["run", "-", "--ray", "/absent/ray"], OBJECT, 1, "--ray: /absent/ray is not a program"),
        (["run", "-", "--max-workers", "-1"], OBJECT, 2, "-1 is not a count"),
        (["operator"], None, 1, "no Kubernetes cluster is configured"),
        (["operator", "--qps", "fast"], None, 2, "--qps"),
        (["rendre"], None, 2, "did you mean render?"),
    ],
)
def test_bad_input_gets_its_cause(arguments, manifest, code, message):
    result = helio(*arguments, stdin=json.dumps(manifest).encode() if manifest else b"")
    assert (result.returncode, result.stdout) == (code, "")
    assert message in result.stderr


@pytest.mark.parametrize("name", BEYOND_LIMITS)
def test_what_is_beyond_a_limit_is_refused_by_name(name):
    make, message = BEYOND_LIMITS[name]
    result = helio("lint", "-", stdin=make().encode())
    assert result.returncode == 1
    assert message in result.stdout + result.stderr
