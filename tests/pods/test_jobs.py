import subprocess

import pytest

from harness.manifests import EXAMPLE_RESULT, counted_job, example, ray_cluster, ray_job, sharing
from harness.programs import DIST, HELM
from harness.waiting import until


def test_from_the_packaged_chart_the_example_runs_and_its_cluster_is_removed(kubectl):
    (chart,) = DIST.glob("*.tgz")
    install = [HELM, "install", "heliostat", chart, "-n", kubectl.namespace, "--skip-crds"]
    subprocess.run([*kubectl.prefix, *install, "--set=singleNamespaceInstall=true"], check=True)
    kubectl.apply(example("primes.yaml"))
    kubectl.wait_for_status(
        "rayjob", "primes", jobDeploymentStatus="Complete", jobStatus="SUCCEEDED", succeeded=1
    )
    assert EXAMPLE_RESULT in kubectl("logs", "job/primes").splitlines()
    until(
        lambda: (
            not kubectl.names("rayclusters,pods,services", "ray.io/cluster") | kubectl.names("rayclusters")
        ),
        "removal",
    )


def test_the_entrypoint_runs_verbatim_inside_ray_and_its_failure_is_the_jobs(
    kubectl, install_operator, tmp_path
):
    install_operator()
    (tmp_path / "main.py").write_text("import ray; print('nodes:', ray.init() and len(ray.nodes()))")
    entrypoint = (
        "cd /shared && python main.py && echo 'a  b' "
        """"$(echo $RAY_NODE_TYPE_NAME) $WORD" '$$ $(PYTHONUNBUFFERED)' && exit 7"""
    )
    environment = "env_vars: {WORD: it's here}"
    kubectl.apply(ray_job("j", entrypoint, sharing(tmp_path), runtimeEnvYAML=environment, jobId="run 2&3"))

    status = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed")
    assert (status["jobStatus"], status["reason"], status["failed"]) == ("FAILED", "AppFailed", 1)
    assert "exit code 7" in status["message"]
    assert {"nodes: 1", "a  b headgroup it's here $$ $(PYTHONUNBUFFERED)"} <= set(
        kubectl("logs", "job/j").splitlines()
    )


@pytest.mark.usefixtures("either_crds")
def test_jobs_run_exactly_once_however_often_the_operator_is_killed(kubectl, start_operator, tmp_path):
    modes = {"by-job": "K8sJobMode", "by-http": "HTTPMode", "by-sidecar": "SidecarMode"}
    operator = start_operator()
    seen = []

    def kill_at_each_change_until(field, value):
        nonlocal operator
        statuses = [job.get("status", {}) for job in kubectl.items("rayjobs")]
        progress = [(status.get("jobDeploymentStatus"), status.get("jobStatus")) for status in statuses]
        if progress not in seen:
            seen.append(progress)
            operator.kill()
            operator = start_operator()
        return all(status.get(field) == value for status in statuses)

    # Heads that start together on two cores miss Ray's own deadlines, and die.
    for name, mode in modes.items():
        # Whoever left it unescaped in a URL would not find the job, and might submit it again.
        kubectl.apply(counted_job(name, tmp_path, mode, jobId="run#2?"))
        until(lambda: kill_at_each_change_until("jobStatus", "RUNNING"), f"{name} to run")
    assert len(kubectl.names("rayclusters")) == len(modes)
    (tmp_path / "finish").touch()
    until(lambda: kill_at_each_change_until("jobDeploymentStatus", "Complete"), "all jobs to end")

    assert [(tmp_path / name).read_text() for name in modes] == ["ran\n"] * len(modes)
    assert len(kubectl.names("pods", "job-name")) == 1
    until(lambda: not kubectl.names("rayclusters"), "the clusters to go")


@pytest.mark.long
@pytest.mark.parametrize("mode", ["K8sJobMode", "HTTPMode", "SidecarMode"])
def test_a_job_that_loses_its_head_fails_and_is_not_run_again(kubectl, install_operator, tmp_path, mode):
    install_operator()
    kubectl.apply(counted_job("j", tmp_path, mode))
    until((tmp_path / "j").exists, "the job to start")
    # In K8sJobMode the submitter goes too, and its successor finds a head that does not know the job.
    kubectl("delete", "pods", "--all", "--grace-period=1")
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed", reason="AppFailed")
    assert (tmp_path / "j").read_text() == "ran\n"


@pytest.mark.long
def test_a_failed_job_is_retried_on_a_new_cluster(kubectl, install_operator, tmp_path):
    install_operator()
    entrypoint = "echo $RAY_CLUSTER_NAME >>/shared/runs; [ $(wc -l </shared/runs) = 2 ]"
    kubectl.apply(ray_job("j", entrypoint, sharing(tmp_path), backoffLimit=1))
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete", failed=1, succeeded=1)
    assert len(set((tmp_path / "runs").read_text().split())) == 2


@pytest.mark.long
@pytest.mark.parametrize("flags", [[], ["--use-kubernetes-proxy"]], ids=["direct", "proxied"])
def test_jobs_share_a_cluster_that_asks_for_tokens(kubectl, install_operator, tmp_path, flags):
    install_operator(*flags)
    kubectl.apply(ray_cluster("c", sharing(tmp_path, authOptions={"mode": "token"})))
    selector = {"clusterSelector": {"ray.io/cluster": "c"}}
    kubectl.apply(ray_job("by-job", "echo done", **selector))
    kubectl.apply(
        ray_job("refused", "true", submissionMode="HTTPMode", runtimeEnvYAML="working_dir: .", **selector)
    )
    stoppable = "trap 'touch /shared/stopped; exit' TERM; touch /shared/started; while :; do sleep 0.2; done"
    kubectl.apply(ray_job("by-http", stoppable, submissionMode="HTTPMode", **selector))

    kubectl.wait_for_status("rayjob", "by-job", jobDeploymentStatus="Complete")
    assert "URI" in kubectl.wait_for_status("rayjob", "refused", jobDeploymentStatus="Failed")["message"]
    kubectl.wait_for_status("rayjob", "by-http", jobStatus="RUNNING")
    until((tmp_path / "started").exists, "the job to start")
    kubectl("delete", "rayjob", "by-http")
    until((tmp_path / "stopped").exists, "the deleted job to be stopped")
    assert kubectl.names("rayclusters") == {"c"}
