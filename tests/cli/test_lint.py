import json
import os
import pty
import re
import subprocess

import pytest

from harness.manifests import cluster_spec, group, on_ray, ray_cluster, ray_job, with_options, workers
from harness.programs import HELIO, ROOT, helio, path_in


def lint(manifest, *flags):
    """The exit code, and each finding's rule and severity."""
    text = manifest if isinstance(manifest, str) else json.dumps(manifest)
    result = helio("lint", "-", "-o", "json", *flags, stdin=text.encode())
    return result.returncode, [
        (one["rule"], one["severity"]) for one in json.loads(result.stdout)["findings"]
    ]


def cluster(*groups, **fields):
    return ray_cluster("c", cluster_spec(*groups, **fields))


PRIVILEGED = cluster(head=group(container={"securityContext": {"privileged": True}}))
CASES = {
    "syntax": ("a: [", "error"),
    "unknown-field": (cluster(head=group(container={"imagePullPolicie": "Never"})), "error"),
    "placeholder": (cluster(workers("${WORKERS}")), "error"),
    "counts": (cluster(workers(3, minReplicas=3, maxReplicas=2)), "error"),
    "spec": (ray_job("j", "true", backoffLimit=1, submissionMode="InteractiveMode"), "error"),
    "version-mismatch": (cluster(rayVersion="2.9.0"), "warning"),
    "exposed-dashboard": (on_ray("2.54.0", cluster(head=group(serviceType="LoadBalancer"))), "warning"),
    "privileged": (PRIVILEGED, "warning"),
    "no-memory-limit": (cluster(head=group(container={"resources": {"limits": {"cpu": 1}}})), "warning"),
    "unsized-group": (
        cluster(
            workers(1, container={"resources": {"limits": {"memory": "1Gi"}}}), enableInTreeAutoscaling=True
        ),
        "warning",
    ),
}


@pytest.mark.parametrize("rule", CASES)
def test_a_rule_finds_its_fault_and_can_be_silenced(rule):
    manifest, severity = CASES[rule]
    assert lint(manifest) == (int(severity == "error"), [(rule, severity)])
    assert lint(manifest, "--ignore", rule) == (0, [])


def test_a_token_excuses_an_exposed_dashboard():
    exposed = group(serviceType="LoadBalancer")
    assert lint(on_ray("2.54.0", cluster(head=exposed, authOptions={"mode": "token"}))) == (0, [])
    assert lint(cluster(head=exposed)) == (0, [])
    turned_off = cluster(head=exposed, authOptions={"mode": "disabled"})
    assert lint(turned_off) == (0, [("exposed-dashboard", "warning")])


def test_an_annotation_silences_a_rule_for_its_object_alone():
    excused = with_options(json.loads(json.dumps(PRIVILEGED)), lint_ignore="privileged")
    assert lint(excused) == (0, [])
    other = {**PRIVILEGED, "metadata": {"name": "d"}}
    assert lint(json.dumps(excused) + "\n" + json.dumps(other)) == (0, [("privileged", "warning")])


def test_strict_fails_on_warnings():
    assert lint(PRIVILEGED, "--strict")[0] == 1


def test_each_file_is_checked_though_one_is_unreadable(tmp_path):
    (tmp_path / "deep").mkdir()
    file = tmp_path / "deep/job.yaml"
    file.write_text((ROOT / "examples/primes.yaml").read_text().replace("replicas: 2", "replica: 2"))
    result = helio("lint", tmp_path / "absent.yaml", tmp_path)
    assert result.returncode == 1
    assert result.stdout.splitlines()[1:] == [
        f"{file}:42:9: error: spec.rayClusterSpec.workerGroupSpecs[0].replica: "
        "unknown field; did you mean replicas? [unknown-field]"
    ]
    assert "No such file" in result.stdout
    assert result.stderr == "2 errors and 0 warnings in 2 files\n"


def test_a_folder_stands_for_the_files_that_kubectl_would_apply(tmp_path):
    for name in ("a.yaml", "b.yml", "c.json", "d.txt"):
        (tmp_path / name).write_text("{")
    assert helio("lint", tmp_path).stderr == "3 errors and 0 warnings in 3 files\n"


def test_a_misspelt_rule_is_refused():
    assert "did you mean privileged?" in helio("lint", "-", "--ignore", "priviledged").stderr


def test_the_examples_have_no_errors():
    assert helio("lint", ROOT / "examples").returncode == 0


def test_every_rule_in_the_source_is_listed_and_every_listed_rule_is_in_the_source():
    listed = {line.split()[0] for line in helio("lint", "--rules").stdout.splitlines()}
    files = [one for one in (ROOT / "src").rglob("*") if one.suffix in (".cc", ".h")]
    sources = "".join(one.read_text() for one in files if one.name != "lint_rules.cc")
    warned = set(re.findall(r'(?:problems_?|warnings)\.(?:warn|file_under)\(\s*"([a-z-]+)"', sources))
    assert warned - listed == {"nothing-made", "small-machine"}, "those are for helio render and helio run"
    assert {rule for rule in listed if f'"{rule}"' not in sources} == set()


@pytest.mark.parametrize(("variables", "colored"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals_that_want_it(variables, colored):
    screen, terminal = pty.openpty()
    subprocess.run([HELIO, "lint", "-"], input=b"a: [", stdout=terminal, env=variables)
    assert (b"\x1b[" in os.read(screen, 4096)) == colored
    os.close(screen)
    os.close(terminal)


def test_kuberays_samples_have_no_errors():
    report = json.loads(helio("lint", "-o", "json", path_in("KUBERAY_SAMPLES")).stdout)
    assert report["files"] > 80
    assert [one for one in report["findings"] if one["severity"] == "error"] == []
