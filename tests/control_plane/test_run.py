"""helio run --on kubernetes, with a cluster that never becomes ready."""

import base64
import os

import pytest
import yaml

from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.pods import wait_for_pods
from harness.waiting import until


@pytest.mark.parametrize(
    "manifest", [ray_job("j", "true"), ray_cluster("j", cluster_spec())], ids=["job", "cluster"]
)
def test_ctrl_c_while_waiting_deletes_what_was_created(kubectl, start_operator, user, manifest):
    start_operator()
    run = user.start("run", user.write("j.json", manifest), "--on", "kubernetes")
    wait_for_pods(kubectl, 1)
    assert run.interrupt() == 130
    assert run.stderr.splitlines()[-1] == f"helio: Deleted {manifest['kind']} j"
    assert not kubectl.names(manifest["kind"])


@pytest.mark.parametrize(
    ("limit", "exit_code", "attempts"),
    [("activeDeadlineSeconds", 124, 1), ("preRunningDeadlineSeconds", 1, 2)],
)
def test_a_job_that_ends_before_it_is_submitted(kubectl, start_operator, user, limit, exit_code, attempts):
    start_operator()
    file = user.write("j.json", ray_job("j", "true", backoffLimit=1, **{limit: 1}))
    result = user.attempt("run", file, "--on", "kubernetes")
    assert result.returncode == exit_code, result.stderr
    for line in ("Created RayJob j", "The job failed: ", "Deleted RayJob j"):
        assert result.stderr.count(line) == attempts
    assert not kubectl.names("rayjobs")


def test_max_workers_bounds_a_manifests_groups_and_its_autoscaler(kubectl, user):
    groups = [workers(4, "a", minReplicas=4, maxReplicas=9), workers(1, "b", maxReplicas=9)]
    file = user.write("c.json", ray_cluster("c", cluster_spec(*groups, enableInTreeAutoscaling=True)))
    user("run", file, "--on=kubernetes", "--detach", "--max-workers=3")
    stored = kubectl.get("raycluster", "c")["spec"]["workerGroupSpecs"]
    assert [(one["minReplicas"], one["replicas"], one["maxReplicas"]) for one in stored] == [
        (2, 2, 2),
        (0, 1, 1),
    ]


def test_a_detached_run_waits_in_its_queue_and_is_replaced_only_when_asked(kubectl, start_operator, user):
    start_operator()
    user.enter_project(main="")
    user.export(KEY="first")
    run = ["run", "--on=kubernetes", "--name=j", "--detach", "--secret=KEY"]
    assert "--mount: PersistentVolumeClaim data not found" in user.refused(
        *run, "--mount=data:/data", "--", "true"
    )
    assert "--secret-from: Secret s not found" in user.refused(*run, "--secret-from=s", "--", "true")
    assert not kubectl.names("rayjobs,secrets")
    user(*run, "--", "true")
    wait_for_pods(kubectl, 2)
    assert "has not ended" in user.refused(*run, "--", "false")
    user("suspend", "rayjob/j")
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Suspended")
    user.export(KEY="second")
    user(*run, "--replace", "--", "false")
    job = kubectl.get("rayjob", "j")
    assert job["spec"]["entrypoint"] == "false"
    secret = kubectl.get("secret", "j-rayjob-secrets")
    assert base64.b64decode(secret["data"]["KEY"]) == b"second"
    assert secret["metadata"]["ownerReferences"][0]["uid"] == job["metadata"]["uid"]

    cluster = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Initializing")["rayClusterName"]
    until(lambda: cluster in kubectl.names("rayclusters"), "the cluster")
    user("scale", "cluster", "rayjob/j", "--replicas=2")
    assert cluster in user("get", "cluster", "rayjob/j")
    assert cluster in user("get", "workergroup", "-c", "rayjob/j")
    user("delete", "-y", "rayjob/j")
    until(lambda: not kubectl.names("secrets"), "the code and the secret to go")


def test_apply_refuses_code_past_the_limit_and_a_secrets_name_that_is_taken(kubectl, user):
    user.enter_project(app="")
    user("init", "--name=s", "--serve=app:app")
    (user.folder / "model.bin").write_bytes(os.urandom(11 << 20))
    assert "keeps at most 10.0 MiB" in user.refused("apply", "-f", "service.yaml")
    (user.folder / "model.bin").unlink()
    kubectl("create", "secret", "generic", "s-rayservice-secrets", "--from-literal=theirs=1")
    user.export(KEY="value")
    assert "belongs to something else" in user.refused("apply", "-f", "service.yaml", "--secret=KEY")
    assert (kubectl.names("rayservices"), kubectl.names("secrets")) == (set(), {"s-rayservice-secrets"})


def test_a_runtime_env_replaces_the_folders_dependencies_but_not_its_code(kubectl, user):
    user.enter_project(main="")
    user.write("project/requirements.txt", "-e ../elsewhere")
    user.write("project/env.yaml", "pip: [requests]")
    user("run", "--on=kubernetes", "--name=j", "--detach", "--runtime-env=env.yaml", "--", "true")
    runtime_env = yaml.safe_load(kubectl.get("rayjob", "j")["spec"]["runtimeEnvYAML"])
    assert (runtime_env["pip"], runtime_env["working_dir"][:6]) == (["requests"], "gcs://")


def test_two_runs_of_a_file_both_own_its_config_map(kubectl, user):
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "shared"}, "data": {"a": "b"}}
    file = user.write("j.yaml", yaml.safe_dump_all([ray_job("j", "true"), config]))
    first = user.start("run", file, "--on=kubernetes", "--name=a")
    first.wait_for("Created RayJob a")
    user("run", file, "--on=kubernetes", "--name=b", "--detach")
    assert first.interrupt() == 130
    assert "b" in [one["name"] for one in kubectl.get("configmap", "shared")["metadata"]["ownerReferences"]]


def test_applying_a_waiting_job_with_another_secret_is_not_taken_for_no_change(user):
    apply = ["apply", "-f", user.write("j.json", ray_job("j", "true")), "--secret=KEY"]
    user.export(KEY="wrong")
    user(*apply)
    assert user(*apply) == "rayjob/j unchanged\n"
    user.export(KEY="right")
    assert "has not ended" in user.refused(*apply)
    assert user(*apply, "--replace") == "rayjob/j configured\n"


def test_a_name_that_a_job_and_a_service_share_misleads_neither_why_nor_delete(kubectl, user):
    user.enter_project(app="")
    user("init", "--name=s", "--serve=app:app")
    user("apply", "-f", "service.yaml")
    user("run", "--on=kubernetes", "--name=s", "--detach", "--", "true")
    assert "also a RayService of this name" in user.attempt("why", "s").stderr
    assert "did you mean rayjob/s?" in user.refused("delete", "s", "--yes")
    user("delete", "-f", "service.yaml", "--yes")
    assert (kubectl.names("rayjobs"), kubectl.names("rayservices")) == ({"s"}, set())
