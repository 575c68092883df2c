"""What is left of jobs, clusters and services once they are gone."""

import base64
import json
import re

import pytest
import yaml

from harness.history import FAILS_ON_A_WORKER, MODEL, PASSWORD, TOKEN, WORKER, stored_bytes
from harness.manifests import cluster_spec, greeter, group, ray_cluster, ray_job, with_options, workers
from harness.outputs import files_in
from harness.waiting import until


def delete_everything(kubectl):
    for kind in ("rayjobs", "rayservices", "rayclusters"):
        kubectl("delete", kind, "--all")
    until(lambda: not kubectl.names("pods"), "the Pods to go")


def test_a_job_fails_on_a_worker_with_nobody_there_and_everything_is_deleted(kubectl, user, recorder):
    user.enter_project(main=FAILS_ON_A_WORKER)
    kubectl("create", "secret", "generic", "db", f"--from-literal=DB_LOGIN={PASSWORD}")
    node = {"container": {"envFrom": [{"secretRef": {"name": "db"}}]}}
    runtime_env = {"working_dir": ".", "env_vars": {"RATE": "0.25", "HF_TOKEN": TOKEN}}
    spec = cluster_spec(workers(1, **node, **WORKER), head=group(**node))
    job = ray_job("j", "python main.py fail", spec, runtimeEnvYAML=yaml.dump(runtime_env))
    job["metadata"]["labels"] = {"team": "vision"}
    user.export(USER="ada")
    user("apply", "-f", user.write("project/job.json", kubectl.adapted(job)))
    cluster = until(lambda: kubectl.status("rayjob", "j").get("rayClusterName"), "the cluster")
    (worker,) = until(lambda: kubectl.names("pods", "ray.io/node-type=worker"), "the worker")
    token = base64.b64decode(kubectl.get("secret", cluster)["data"]["auth_token"])
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed")
    live, live_log = user.why("j"), user("job", "logs", "j")
    recorder.ended("j")
    assert re.search(r"Exit code: +1\n.*Deployment status: +Failed\n", user("job", "status", "j"), re.DOTALL)
    delete_everything(kubectl)

    record = recorder.record("j")
    assert (record["outcome"], record["exitCode"], record["startedBy"]) == ("Failed", 1, "ada")
    events = {moment["event"] for moment in record["timeline"]}
    assert events >= {"Queued", "Scheduled", "ImagePulled", "Ready", "Submitted", "Ended"}
    assert "gaps" not in record
    assert [run["name"] for run in recorder.runs("--failed", "--since=1h", "-l", "team in (a,vision)")] == [
        "j"
    ]
    assert recorder.runs("-l", "team!=vision") == []

    why = user.why("j")
    assert (why["outlook"], why["reason"], why["cause"]) == ("failed", live["reason"], live["cause"])
    assert why["details"]["Failed tasks"] == [["train", "ValueError: the loss is NaN"]]
    log = user("job", "logs", "j")
    assert log.endswith(live_log.replace(TOKEN, "***").replace(PASSWORD, "***"))
    assert user("job", "logs", "j", "--tail=2") == "".join(log.splitlines(keepends=True)[-2:])
    assert user("job", "logs", "j", "--node", worker, "--grep=training") == "training with 0.25 *** ***\n"

    outputs = user.attempt("job", "outputs", "j", "--to", user.home / "results")
    assert (outputs.returncode, "held a secret value: settings.txt" in outputs.stderr) == (1, True)
    assert (user.home / "results/out/..deep/%2e%2e model.bin").read_bytes() == MODEL
    assert (user.home / "results/arguments.txt").read_text() == "fail"

    before = set(user.home.rglob("*"))
    user("log", "rayjob/j")
    saved = user.folder / "j" / record["id"]
    outside = {path for path in set(user.home.rglob("*")) - before if saved not in path.parents}
    assert outside == {saved, saved.parent}
    assert (saved / worker / "%2e%2e%2fescape.log").read_text() == "odd name\n"
    assert "Raylet" in (saved / worker / "raylet.out").read_text()
    assert json.loads((saved / "usage.jsonl").read_text().splitlines()[-1])["cpu"]["asked"] == 1
    (state,) = (saved / "ray").iterdir()
    assert len(json.loads((state / "nodes.json").read_text())["items"]) == 2

    stored = stored_bytes(recorder.store)
    assert b"the loss is NaN" in stored
    assert [secret for secret in (TOKEN.encode(), PASSWORD.encode(), token) if secret in stored] == []

    user.write("project/main.py", "raise SystemExit('this is not the code that ran')")
    assert "add: --secret HF_TOKEN" in user.refused("job", "rerun", "j")
    user.export(HF_TOKEN=TOKEN)
    again = user.attempt("job", "rerun", "j", "--secret=HF_TOKEN", "--", "python", "main.py", "pass")
    assert (again.returncode, "training with 0.25" in again.stdout) == (0, True), again.stderr
    assert f"helio job logs j -n {kubectl.namespace}; helio job outputs j" in again.stderr
    assert recorder.ended("j")["outcome"] == "Succeeded"
    assert len(list(recorder.store.glob("v1/*/code/*"))) == 1
    assert "NaN" in user("job", "logs", record["id"])

    user("history", "delete", "j", "--all", "--yes")
    until(lambda: not list(recorder.store.glob("v1/*/code/*")), "the code to go")
    assert recorder.runs() == []


@pytest.mark.long
def test_each_attempt_of_a_short_job_is_recorded_whole_though_its_cluster_goes_at_once(
    kubectl, user, recorder
):
    entrypoint = "seq 1000; hostname | tee host.txt; sleep 1; exit 7"
    fields = {"backoffLimit": 1, "shutdownAfterJobFinishes": True, "submissionMode": "HTTPMode"}
    kubectl.apply(ray_job("j", entrypoint, **fields))
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed")
    until(lambda: not kubectl.names("pods"), "the cluster to go")

    assert [(run["attempt"], run["exitCode"]) for run in recorder.runs()] == [(2, 7), (1, 7)]
    hosts = set()
    for attempt in (["--attempt=1"], []):
        # Ray writes a line of its own after it has started the job, so that may come anywhere.
        lines = [line for line in user("job", "logs", "j", *attempt).splitlines() if "entrypoint" not in line]
        *numbers, host = lines[lines.index("1") :][:1001]
        assert numbers == [str(number) for number in range(1, 1001)]
        user("job", "outputs", "j", *attempt, "--to", user.home / host)
        assert files_in(user.home / host) == {"host.txt": f"{host}\n"}
        hosts.add(host)
    assert len(hosts) == 2
    assert "no attempt 3 of j" in user.refused("job", "logs", "j", "--attempt=3")

    # The RayJob is still there, and a new recorder must not record it again.
    user("history", "delete", "j", "--all", "--yes")
    recorder.home("delete", "pods", "-l", "app.kubernetes.io/component=history")
    kubectl.apply(ray_job("invalid", "true", backoffLimit=1, clusterSelector={"ray.io/cluster": "none"}))
    assert recorder.ended("invalid")["diagnosis"]["reason"] == "InvalidSpec"
    assert [run["name"] for run in recorder.runs()] == ["invalid"]


@pytest.mark.long
def test_the_retries_of_an_attached_run_are_attempts_and_a_rerun_needs_its_secret(kubectl, user, recorder):
    kubectl("create", "secret", "generic", "db", f"--from-literal=DB_LOGIN={PASSWORD}")
    spec = cluster_spec(head=group(container={"envFrom": [{"secretRef": {"name": "db"}}]}))
    job = with_options(ray_job("j", "hostname; exit 7", spec, backoffLimit=1), disruption_retries="5")
    assert (
        user.attempt("run", user.write("job.json", kubectl.adapted(job)), "--on=kubernetes").returncode == 7
    )
    recorder.ended("j")
    assert [(run["attempt"], run["exitCode"]) for run in recorder.runs()] == [(2, 7), (1, 7)]
    first, second = (user("job", "logs", "j", f"--attempt={number}", "--grep=-head") for number in (1, 2))
    assert "" != first != second != ""
    user("job", "rerun", "j", "--name=again", "--detach")
    assert kubectl.get("rayjob", "again")["spec"]["backoffLimit"] == 1
    kubectl("delete", "secret", "db")
    assert "needs the Secret db, which is gone" in user.refused("job", "rerun", "j")


@pytest.mark.long
def test_jobs_on_a_standing_cluster_outlive_it_and_so_does_a_service(kubectl, user, recorder):
    user.enter_project(
        main="import os; print('hello', os.environ['API_TOKEN']); open('made', 'w').write('it')"
    )
    kubectl.apply(ray_cluster("c", cluster_spec()))
    runtime_env = json.dumps({"working_dir": ".", "env_vars": {"API_TOKEN": PASSWORD}})
    submit = [
        "job",
        "submit",
        "--cluster-name=c",
        "--submission-id=My_job",
        "--runtime-env-json",
        runtime_env,
    ]
    user(*submit, "--no-wait", "--", "python", "main.py")
    assert recorder.ended("My_job")["outcome"] == "Succeeded"
    kubectl.apply(greeter("s", "Hello"))
    kubectl.wait_until_ready("s", "rayservice")
    delete_everything(kubectl)

    assert [(recorder.ended(name)["kind"]) for name in ("c", "s")] == ["RayCluster", "RayService"]
    assert {run["name"] for run in recorder.runs()} == {"c", "s", "My_job"}
    assert user("job", "logs", "My_job", "--tail=1") == "hello ***\n"
    assert user("job", "logs", "--cluster-name=c", "My_job", "--tail=1") == "hello ***\n"
    assert user.refused("job", "logs", "--cluster-name=other", "My_job", "--tail=1")
    assert PASSWORD.encode() not in stored_bytes(recorder.store)
    assert user.why("c")["reason"] == "Deleted"
    user("log", "rayservice/s")
    assert list(user.folder.glob("s/run-*/*/serve/replica_greeter*"))

    user.export(API_TOKEN=PASSWORD)
    assert "hello ***" in user("job", "rerun", "My_job", "--secret=API_TOKEN", "--outputs=again")
    assert files_in(user.folder / "again") == {"made": "it"}


@pytest.mark.long
def test_a_job_that_never_started_says_what_it_waited_for(kubectl, user, recorder):
    kubectl.apply(ray_job("j", "true", cluster_spec(head=group(pod={"nodeSelector": {"disk": "none"}}))))
    until(lambda: any("diagnosis" in run for run in recorder.runs()), "a diagnosis")
    delete_everything(kubectl)
    assert recorder.ended("j")["outcome"] == "Stopped"
    assert "deleted before its job had ended. Until then it was stuck" in user.why("j")["cause"]


@pytest.mark.long
def test_without_a_volume_jobs_run_as_before_and_the_history_says_what_is_missing(kubectl, user, uninstalled):
    uninstalled.install()
    assert (
        f"PersistentVolumeClaim {uninstalled.home.namespace}/heliostat-history has no volume"
        in user.refused("history")
    )
    kubectl.apply(ray_job("j", "true", shutdownAfterJobFinishes=True, submissionMode="HTTPMode"))
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")
