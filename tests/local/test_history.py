"""Runs on this machine leave a record."""

import json
import shutil
import time

import psutil
import pytest

from harness.history import (
    FAILS_ON_A_WORKER,
    MODEL,
    PASSWORD,
    TICKS,
    TOKEN,
    WORKER,
    last_tick,
    runs_in,
    stored_bytes,
)
from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.programs import HELIO, helio
from harness.waiting import until


def ask(host, *words):
    return helio(*words, "--on=local", cwd=host.folder / "home", HOME=str(host.folder / "home"))


def runs(host):
    return runs_in(ask(host, "history", "-o", "json").stdout)


def test_a_job_fails_on_a_worker_and_its_folder_is_deleted(host):
    home, code = host.folder / "home", host.folder / "code"
    code.mkdir()
    (code / "main.py").write_text(FAILS_ON_A_WORKER)
    job = ray_job(
        "j", "python main.py fail", cluster_spec(workers(1, **WORKER)), runtimeEnvYAML="working_dir: code"
    )
    run = host.run(job, "--env=RATE=0.25", f"--env=HF_TOKEN={TOKEN}", "--secret=DB_LOGIN", DB_LOGIN=PASSWORD)
    assert run.wait() == 1
    assert "helio job logs j --on local; helio job outputs j --on local" in run.stderr
    shutil.rmtree(code)
    shutil.rmtree(home / "helio-outputs")
    data = home / ".local/share/heliostat"
    (data / "index.sqlite").write_text("a damaged index is rebuilt from the store")

    assert [(one["name"], one["outcome"], one["exitCode"]) for one in runs(host)] == [("j", "Failed", 1)]
    assert ask(host, "job", "logs", "j").stdout == run.stdout.replace(TOKEN, "***")
    assert (
        ask(host, "job", "logs", "j", "--tail=1", "--grep=Error: the").stdout
        == "ValueError: the loss is NaN\n"
    )
    assert (
        ask(host, "job", "logs", "j", "--node=j-workers-worker-0", "--grep=training").stdout
        == "training with 0.25 *** ***\n"
    )
    why = json.loads(ask(host, "why", "j", "-o", "json").stdout)
    assert (why["reason"], "ValueError: the loss is NaN" in why["cause"]) == ("AppFailed", True)
    assert "held a secret value: settings.txt" in ask(host, "job", "outputs", "j", "--to=results").stderr
    assert (home / "results/out/..deep/%2e%2e model.bin").read_bytes() == MODEL
    assert [secret for secret in (TOKEN, PASSWORD) if secret.encode() in stored_bytes(data)] == []

    assert "add: --secret DB_LOGIN --secret HF_TOKEN" in ask(host, "job", "rerun", "j").stderr
    command = [
        HELIO,
        "job",
        "rerun",
        "j",
        "--on=local",
        "--secret=DB_LOGIN",
        "--secret=HF_TOKEN",
        "--",
        "python",
        "main.py",
    ]
    again = host.start(command, DB_LOGIN=PASSWORD, HF_TOKEN=TOKEN)
    assert (again.wait(), "training with 0.25" in again.stdout) == (0, True)
    assert [one["outcome"] for one in runs(host)] == ["Succeeded", "Failed"]
    assert len(list(data.glob("v1/local/code/*"))) == 1


@pytest.mark.long
def test_logs_are_kept_of_nodes_that_are_killed_and_of_a_command_that_is(host):
    job = ray_job("j", f"python - <<'END'{TICKS}END", cluster_spec(workers(1, **WORKER)))

    def on_worker():
        return ask(host, "job", "logs", "j", "--node=j-workers-worker-0").stdout

    run = host.run(job)
    until(lambda: "tick " in on_worker(), "ticks")
    nodes = sorted(
        psutil.Process(run.process.pid).children(), key=lambda guard: "--head" in " ".join(guard.cmdline())
    )
    killed_at = time.time()
    for node in nodes:
        for process in node.children():
            process.kill()
    assert run.wait() == 1
    assert killed_at - min(last_tick(on_worker()), last_tick(ask(host, "job", "logs", "j").stdout)) < 5
    assert runs(host)[0]["diagnosis"]["reason"] == "HeadLost"

    run = host.run(job, "--name=k")
    until(lambda: "tick " in ask(host, "job", "logs", "k").stdout, "ticks")
    assert "still going" in ask(host, "history", "delete", "k", "--yes").stderr
    killed_at = time.time()
    run.kill()
    assert runs(host)[0]["outcome"] == "Lost"
    assert killed_at - last_tick(ask(host, "job", "logs", "k").stdout) < 5


@pytest.mark.long
def test_a_job_of_one_second_on_a_standing_cluster_is_recorded_whole(host):
    cluster = host.run(ray_cluster("c", cluster_spec()))
    cluster.wait_for("RAY_AUTH_TOKEN_PATH")
    submit = "ray job submit --no-wait --submission-id=quick --working-dir=."
    script = f'{cluster.stdout} mkdir code; cd code; touch main.py; {submit} -- sh -c "$0"'
    assert host.start(["sh", "-ec", script, "seq 3; echo it >made; sleep 1"]).wait() == 0
    quick = until(
        lambda: [one for one in runs(host) if one["name"] == "quick" and "endedAt" in one], "the job"
    )[0]
    assert (quick["outcome"], len(quick["code"])) == ("Succeeded", 1)
    lines = ask(host, "job", "logs", "quick", "--tail=4").stdout.splitlines()
    assert [line for line in lines if "entrypoint" not in line][-3:] == ["1", "2", "3"]
    assert ask(host, "job", "outputs", "quick", "--to=results").returncode == 0
    assert (host.folder / "home/results/made").read_text() == "it\n"


@pytest.mark.long
def test_a_history_that_cannot_be_written_does_not_stop_the_run(host):
    (host.folder / "file").touch()
    run = host.run(ray_job("j", "echo done"), XDG_DATA_HOME=str(host.folder / "file"))
    assert (run.wait(), "done" in run.stdout) == (0, True)
    assert run.stderr.count("This run is not kept in the history") == 1
