"""The command line against a real API server."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import yaml

from harness.manifests import cluster_spec, group, ray_cluster, ray_job, workers
from harness.pods import act_as_kubelet, wait_for_pods
from harness.programs import PLUGIN, helio
from harness.tpu import slices
from harness.waiting import until


def cells(table):
    return [re.split(r" {2,}", line.rstrip()) for line in table.splitlines()]


def groups_of(kubectl, name="c"):
    return kubectl.get("raycluster", name)["spec"]["workerGroupSpecs"]


def test_a_cluster_is_created_listed_scaled_and_deleted(kubectl, start_operator, user):
    start_operator()
    creation = user.start("create", "cluster", "c", "--worker-gpu", "1", "--wait", program=PLUGIN)
    pods = sorted(wait_for_pods(kubectl, 2))
    creation.wait_for("is waiting for the scheduler")
    for name in pods:
        act_as_kubelet(kubectl, name)
    assert (creation.wait(), creation.stdout) == (0, "Created Ray cluster: c\nRay cluster c is provisioned\n")
    assert "already exists" in user.refused("create", "cluster", "c")

    headings, row = cells(user("list", "clusters"))
    assert dict(zip(headings[:-1], row, strict=False)) == {
        **{"NAME": "c", "NAMESPACE": kubectl.namespace, "DESIRED WORKERS": "1", "AVAILABLE WORKERS": "1"},
        **{"CPUS": "4", "GPUS": "1", "TPUS": "0", "MEMORY": "8Gi"},
        **{"CONDITION": "RayClusterProvisioned", "STATUS": "ready"},
    }
    assert cells(user("get", "node", pods[0]))[1][:8] == [
        pods[0],
        "2",
        "1",
        "0",
        "4Gi",
        "c",
        "worker",
        "default-group",
    ]
    assert user("get", "nodes", "-c", "c", "-o", "name") == "".join(f"pod/{name}\n" for name in pods)
    assert (
        json.loads(user("get", "cluster", "c", "-o", "json"))["spec"]
        == kubectl.get("raycluster", "c")["spec"]
    )
    assert yaml.safe_load(user("get", "cluster", "-o", "yaml"))["items"][0]["metadata"]["name"] == "c"
    assert cells(user("get", "cluster", "-o", "wide"))[0][-3:] == ["RAY", "HEAD POD", "NOT READY"]

    place = f"group default-group in Ray cluster c in namespace {kubectl.namespace}"
    scale = ["scale", "cluster", "c", "-w", "default-group"]
    assert user(*scale, "-r", "3") == f"Updated worker {place} (Scaled Replicas: 1 to 3)\n"
    assert (
        user(*scale, "-r", "3") == f"Worker {place} already matches the requested configuration. Skipping.\n"
    )
    assert "replicas (3) would be greater than maxReplicas (2)" in user.refused(*scale, "--max-replicas", "2")
    assert cells(user("get", "workergroup"))[1][3:] == ["1/3", "6", "3", "0", "12Gi", "c"]

    assert user("delete", "c", stdin="no\n").endswith("Canceled deletion.\n")
    assert user("delete", "c", stdin="y\n").endswith("Deleted raycluster c\n")
    assert user("get", "cluster") == ""
    assert "RayCluster c not found" in user.refused("get", "cluster", "c")
    assert "RayCluster c not found" in user.refused("get", "workergroup", "-c", "c")


def test_waiting_ends_at_its_timeout_and_leaves_the_cluster(kubectl, user):
    assert "is not ready after 1s" in user.refused("create", "cluster", "c", "--wait", "--timeout", "1s")
    assert kubectl.names("rayclusters") == {"c"}


def test_new_groups_take_the_heads_image_and_none_is_lost_to_a_conflict(kubectl, user):
    kubectl.apply(ray_cluster("c", cluster_spec(head=group(container={"image": "ours:1"}))))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: user("create", "workergroup", name, "-c", "c"), "abcdefgh"))
    groups = groups_of(kubectl)
    assert sorted(one["groupName"] for one in groups) == list("abcdefgh")
    container = groups[0]["template"]["spec"]["containers"][0]
    assert (container["image"], container["resources"]["limits"]["cpu"]) == ("ours:1", "2")
    assert (groups[0]["minReplicas"], groups[0]["maxReplicas"]) == (1, 10)
    assert "has a group a already" in user.refused("create", "workergroup", "a", "-c", "c")


def test_a_new_group_with_gpus_takes_the_cuda_variant_of_rays_image(kubectl, user):
    kubectl.apply(
        ray_cluster("c", cluster_spec(head=group(container={"image": "rayproject/ray:2.61.0-py311-cpu"})))
    )
    user("create", "workergroup", "g", "-c", "c", "--worker-gpu", "1")
    assert (
        groups_of(kubectl)[0]["template"]["spec"]["containers"][0]["image"]
        == "rayproject/ray:2.61.0-py311-gpu"
    )


def test_a_group_counts_every_host(kubectl, user):
    kubectl.apply(ray_cluster("c", cluster_spec(slices(3))))
    assert cells(user("get", "workergroups"))[1][3:] == ["0/6", "6", "0", "24", "24Gi", "c"]


def test_the_token_comes_from_the_secret_that_the_cluster_names(kubectl, user):
    kubectl("create", "secret", "generic", "mine", "--from-literal=auth_token=open sesame")
    kubectl.apply(ray_cluster("c", cluster_spec(authOptions={"mode": "token", "secretName": "mine"})))
    kubectl.apply(ray_cluster("open", cluster_spec(authOptions={"mode": "disabled"})))
    assert user("get", "token", "c") == "open sesame"
    assert "has no token" in user.refused("get", "token", "open")


def test_a_watch_prints_each_change_once(kubectl, user):
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1))))
    watch = user.start("get", "workergroups", "--watch")
    watch.wait_for("0/1")
    kubectl("label", "raycluster", "c", "unseen=true")
    user("scale", "cluster", "c", "-r", "2")
    watch.wait_for("0/2")
    user("delete", "-y", "raycluster/c")
    watch.wait_for("c/workers is gone")
    assert [row[3] for row in cells(watch.stdout)] == ["REPLICAS", "0/1", "0/2"]


def test_names_complete(kubectl, user):
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1))))
    kubectl.apply(ray_job("j", "true"))
    assert user("__complete", "session", "") == "c\nrayjob/j\n:4\n"
    assert user("__complete", "job", "logs", "") == "j\n:4\n"
    assert user("__complete", "scale", "cluster", "c", "-w", "") == "workers\n:4\n"
    assert user("__complete", "get", "cluster", "-n", "default", "") == ":4\n"
    assert user("__complete", "get", "cluster", "-n", kubectl.namespace[:-1]) == f"{kubectl.namespace}\n:4\n"


def test_kubectls_global_flags_choose_the_server_and_the_user(kubectl, control_plane):
    kubectl.apply(ray_cluster("c", cluster_spec()))
    server = [
        "-s",
        f"https://127.0.0.1:{control_plane.port}",
        "-n",
        kubectl.namespace,
        "--request-timeout=30s",
    ]
    trust = ["--certificate-authority", control_plane.certificate]
    token = ["--token", control_plane.token]
    certificate = [
        "--client-certificate",
        control_plane.client_certificate,
        "--client-key",
        control_plane.client_key,
    ]

    def get(*flags):
        result = helio(*server, "get", "cluster", "-o", "name", *flags)
        return result.stdout + result.stderr

    assert get(*trust, *token) == get("--insecure-skip-tls-verify", *certificate) == "raycluster/c\n"
    assert "certificate" in get(*token)
    assert 'User "eve" cannot list' in get(*trust, *token, "--as", "eve")
    assert get(*trust, *token, "--as", "eve", "--as-group", "system:masters") == "raycluster/c\n"


def test_version_finds_the_operator(user, operator_kubeconfig):
    version = helio("--version").stdout.split()[1]
    assert user("version", "--kubeconfig", operator_kubeconfig) == f"kubectl ray plugin version: {version}\n"
    assert user("version").splitlines()[1] == f"Heliostat operator version: {version}"


def test_text_from_the_cluster_cannot_command_the_terminal(kubectl, user):
    evil = "\x1b]0;title\x07\x9b31m\r"
    kubectl.apply(ray_job("j", evil))
    status = {"jobDeploymentStatus": "Failed", "message": evil, "reason": evil, "jobId": evil}
    kubectl.patch("rayjob", "j", {"status": status}, "--subresource", "status")
    for line in (
        "job list -o wide",
        "job list -o json",
        "job list -o yaml",
        "job status j",
        "why j",
        "why j -o json",
    ):
        output = user(*line.split())
        assert "title" in output
        assert output.replace("\n", "").isprintable(), line


def test_a_dry_run_of_a_file_submits_nothing(kubectl, user):
    file = user.write("job.json", ray_job("j", "", submissionMode="InteractiveMode"))
    assert yaml.safe_load(user("job", "submit", "-f", file, "--dry-run", "--", "true"))["kind"] == "RayJob"
    assert kubectl.names("rayjobs") == set()


def test_an_interrupted_submission_keeps_its_job_and_is_resumed(kubectl, user):
    line = ["job", "submit", "--name", "j", "--working-dir", user.write("code/a.py", "").parent]
    ids = set()
    for _ in range(2):
        submission = user.start(*line, "--", "true")
        submission.wait_for("Submitted RayJob j.")
        assert submission.interrupt() == 130
        assert "Run this command again" in submission.stderr
        ids.add(submission.stdout.splitlines()[0])
    assert ids == {"Generated submission ID for Ray job: " + kubectl.get("rayjob", "j")["spec"]["jobId"]}
    assert "RayJob j already exists" in user.refused(*line, "--", "false")
    assert "RayJob j already exists" in user.refused(*line, "--submission-id", "mine", "--", "true")
    assert "RayJob j already exists" in user.refused(*line, "--worker-memory", "0", "--", "true")


def test_why_notices_that_no_operator_runs_and_then_the_quota(kubectl, start_operator, user):
    kubectl("create", "quota", "few", "--hard", "pods=1")
    until(lambda: kubectl.status("quota", "few"), "the quota")
    kubectl.apply(ray_job("j", "true", cluster_spec(workers(1))))
    until(lambda: user.why("j")["reason"] == "NoOperator", "the lack of an operator to show")
    start_operator()
    until(lambda: user.why("j")["reason"] == "QuotaExceeded", "the quota to show")
    heading, cause, step, *_ = user("why", "rayjob/j").splitlines()
    assert heading == "RayJob j is stuck: QuotaExceeded"
    assert "exceeded quota: few" in cause
    assert step.startswith("Next: Free some of the quota")
