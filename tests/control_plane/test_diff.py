"""helio diff against a real API server. tests/sim/forecast_test.cc checks its forecasts."""

import json

import pytest

from harness.manifests import cluster_spec, group, ray_cluster, ray_job, with_options, workers
from harness.pods import act_as_kubelet, wait_for_pods
from harness.programs import PLUGIN
from harness.ray import HEAD, WORKERS
from harness.waiting import until


def gpu_cluster(replicas=2, image="one", **fields):
    container = {"image": image, "resources": {"limits": {"nvidia.com/gpu": 4}}}
    return ray_cluster("c", cluster_spec(workers(replicas, container=container), **fields))


def forecast(user, manifest, code=1):
    result = user.attempt("diff", "-f", user.write("edit.json", manifest), "-o", "json")
    assert result.returncode == code, result.stderr
    (item,) = json.loads(result.stdout)["items"]
    return item


@pytest.mark.parametrize("how", [[], ["--server-side"]], ids=["client", "server"])
def test_it_says_what_an_edit_would_do_and_writes_nothing(kubectl, start_operator, user, how):
    new = forecast(user, gpu_cluster())
    assert (new["isNew"], new["podsAdded"], new["extraGpus"]) == (True, 3, 8)
    assert not kubectl.names("rayclusters")
    start_operator()
    kubectl("apply", *how, "-f", user.write("c.json", with_options(gpu_cluster(), drain_timeout="1m")))
    for pod in wait_for_pods(kubectl, 3):
        act_as_kubelet(kubectl, pod)
    kubectl.wait_until_ready("c")
    before = kubectl.get("rayclusters,pods")

    assert user("diff", "-f", "c.json") == ""
    grown = forecast(user, gpu_cluster(3))
    assert grown["changes"] == [
        {"path": "metadata.annotations.heliostat.dev/drain-timeout", "from": "1m", "to": None},
        {"path": "spec.workerGroupSpecs[workers].replicas", "from": 2, "to": 3},
    ]
    assert (grown["podsRestarted"], grown["podsAdded"], grown["extraGpus"]) == ([], 1, 4)
    ignored = forecast(user, gpu_cluster(image="two"))
    assert ignored["podsRestarted"] == []
    assert "update-strategy" in ignored["notes"][-1]
    beheaded = gpu_cluster(head=group(rayStartParams={"num-cpus": "0"}))
    text = user.attempt(
        "diff", "-f", user.write("e.json", with_options(beheaded, replace_head="true"))
    ).stdout
    assert f"Restarts 1 Pod: {kubectl.names('pods', HEAD).pop()}\n" in text
    assert "The head is lost, and with it all work" in text
    assert kubectl.get("rayclusters,pods") == before

    rolled = with_options(gpu_cluster(image="two"), update_strategy="RollingUpdate", max_unavailable="2")
    restarted = set(forecast(user, rolled)["podsRestarted"])
    assert restarted == kubectl.names("pods", WORKERS)
    kubectl("apply", *how, "-f", user.home / "edit.json")
    until(lambda: not restarted & kubectl.names("pods"), "the forecast to come true")


def test_each_error_has_exit_code_2(kubectl, user):
    invalid = user.write("bad.json", with_options(gpu_cluster(), idle_timeout="soon"))
    for words in (["-f", "missing.yaml"], ["-f", invalid], [], ["--no-such-flag"]):
        assert user.attempt("diff", *words).returncode == 2
        assert user.attempt("diff", *words, program=PLUGIN).returncode == 2
    good = user.write("c.json", gpu_cluster())
    assert user.attempt("diff", "-f", good, "--kubeconfig=missing").returncode == 2


def test_it_knows_an_object_that_helio_apply_keeps(kubectl, user):
    manifest = user.write("c.json", gpu_cluster())
    user("apply", "-f", manifest)
    assert kubectl.get("raycluster/c")["metadata"]["annotations"]["heliostat.dev/owner"] == "admin"
    assert user("diff", "-f", manifest) == ""
    user("apply", "-f", manifest, "--env", "A=b")
    assert user("diff", "-f", manifest, "--env", "A=b") == ""


def test_it_knows_that_helio_apply_replaces_a_job(kubectl, start_operator, user):
    start_operator()
    user("apply", "-f", user.write("j.json", ray_job("j", "true")))
    assert user("diff", "-f", "j.json") == ""
    edited = forecast(user, ray_job("j", "false"))
    assert edited["podsAdded"] > 0
    assert "replaces the job" in edited["notes"][-1]


def test_it_sees_a_field_that_is_removed_from_what_helm_3_installed(kubectl, user):
    installed = with_options(gpu_cluster(enableInTreeAutoscaling=True), drain_timeout="1m")
    installed["metadata"]["annotations"]["meta.helm.sh/release-name"] = "team"
    kubectl("create", "--field-manager=helm", "-f", user.write("c.json", installed))
    kubectl("annotate", "raycluster/c", "added=later")
    assert {change["path"] for change in forecast(user, gpu_cluster())["changes"]} == {
        "metadata.annotations.heliostat.dev/drain-timeout",
        "spec.enableInTreeAutoscaling",
    }


def test_an_edited_copy_is_previewed_and_replaces_the_object_unless_that_has_changed(kubectl, user):
    kubectl.apply(with_options(gpu_cluster(enableInTreeAutoscaling=True), token_secret="kept"))
    copy = kubectl.get("raycluster/c")
    del copy["spec"]["enableInTreeAutoscaling"], copy["metadata"]["annotations"]
    edited = user.write("copy.json", copy)
    assert "- spec.enableInTreeAutoscaling" in user.attempt("diff", "--replace", "-f", edited).stdout
    user("replace", "-f", edited)
    stored = kubectl.get("raycluster/c")
    assert "enableInTreeAutoscaling" not in stored["spec"]
    assert stored["metadata"]["annotations"]["heliostat.dev/token-secret"] == "kept"
    assert "has been changed since" in user.refused("replace", "-f", edited)
