"""What the operator adds to Pods, in a restricted namespace, with tokens on and off."""

import itertools
import subprocess

import pytest

from harness.manifests import (
    EXAMPLE_RESULT,
    RAY_IMAGE,
    cluster_spec,
    example,
    group,
    group_pods,
    ray_cluster,
    ray_job,
    restricted,
    workers,
)
from harness.ray import HEAD, WORKERS, ask_dashboard, in_head
from harness.waiting import until

MODES = ["K8sJobMode", "HTTPMode", "SidecarMode", "InteractiveMode"]
QUICK = [("SidecarMode", "autoscaled", "default"), ("K8sJobMode", "fixed", "disabled")]
CASES = [
    pytest.param(*case, marks=[] if case in QUICK else [pytest.mark.long])
    for case in itertools.product(MODES, ["fixed", "autoscaled"], ["default", "disabled"])
]


def http_status(kubectl, url):
    command = ["curl", "--noproxy", "*", "-s", "-m", "10", "-o", "/dev/null", "-w", "%{http_code}", url]
    return subprocess.run([*kubectl.prefix, *command], capture_output=True, text=True).stdout


@pytest.mark.parametrize(("mode", "size", "auth"), CASES)
def test_the_example_completes(kubectl, install_operator, user, mode, size, auth):
    install_operator()
    job = example("primes.yaml")
    cluster = job["spec"]["rayClusterSpec"]
    cluster["enableInTreeAutoscaling"] = size == "autoscaled"
    cluster["workerGroupSpecs"][0].update(minReplicas=2, maxReplicas=2)
    if auth == "disabled":
        cluster["authOptions"] = {"mode": "disabled"}
    if mode == "InteractiveMode":
        # The command line makes it one, and submits.
        assert EXAMPLE_RESULT in user("run", user.write("job.json", restricted(job)), "--on", "kubernetes")
        return
    job["spec"].update(submissionMode=mode, shutdownAfterJobFinishes=False)
    kubectl.apply(job)
    status = kubectl.wait_for_status(
        "rayjob", "primes", jobDeploymentStatus="Complete", jobStatus="SUCCEEDED"
    )
    # A sidecar does not wait for the second worker.
    assert EXAMPLE_RESULT.removesuffix("2 workers") in user("job", "logs", "primes")
    address = kubectl.status("raycluster", status["rayClusterName"])["head"]["podIP"]
    assert http_status(kubectl, f"http://{address}:8265/api/jobs/") == ("401" if auth == "default" else "200")
    assert http_status(kubectl, f"http://{address}:8080/metrics") == "200"
    assert {restarts for _, _, restarts in kubectl.pod_lives()} == {0}


@pytest.mark.long
def test_a_read_only_root_and_kueues_submitter_template(kubectl, install_operator):
    install_operator()
    head = group(
        {
            "securityContext": {"readOnlyRootFilesystem": True},
            "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}],
        },
        {"volumes": [{"name": "tmp", "emptyDir": {}}]},
    )
    submitter = {"name": "ray-job-submitter", "image": RAY_IMAGE, "resources": {"limits": {"cpu": "1"}}}
    template = {"metadata": {}, "spec": {"containers": [submitter], "restartPolicy": "Never"}}
    spec = cluster_spec(head=head, enableInTreeAutoscaling=True)
    del spec["workerGroupSpecs"]
    kubectl.apply(ray_job("j", "echo done", spec, submitterPodTemplate=template))
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    assert "done" in kubectl("logs", "job/j").splitlines()
    (head,) = kubectl.names("pods", HEAD)
    until(
        lambda: "Autoscaler status" in kubectl("logs", head, "-c", "autoscaler"),
        "the autoscaler's first round",
    )
    assert {restarts for _, _, restarts in kubectl.pod_lives()} == {0}


@pytest.mark.long
@pytest.mark.parametrize("source", ["variable", "envFrom", "file"])
def test_the_users_own_settings_decide_for_the_whole_cluster(kubectl, install_operator, user, source):
    install_operator()
    kubectl("create", "secret", "generic", "own", "--from-literal=token=of-the-user")
    kubectl("create", "configmap", "own", "--from-literal=RAY_AUTH_MODE=disabled")
    head = {
        "variable": group({"env": [{"name": "RAY_AUTH_MODE", "value": "disabled"}]}),
        "envFrom": group({"envFrom": [{"configMapRef": {"name": "own"}}]}),
        "file": group(
            {
                "env": [{"name": "RAY_AUTH_TOKEN_PATH", "value": "/own/token"}],
                "volumeMounts": [{"name": "own", "mountPath": "/own"}],
            },
            {"volumes": [{"name": "own", "secret": {"secretName": "own"}}]},
        ),
    }[source]
    kubectl.apply(ray_job("j", "echo done", cluster_spec(workers(1), head=head)))
    cluster = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")["rayClusterName"]
    assert "done" in kubectl("logs", "job/j").splitlines()
    assert "done" in user("job", "logs", "j").splitlines()
    address = kubectl.status("raycluster", cluster)["head"]["podIP"]
    assert http_status(kubectl, f"http://{address}:8265/api/jobs/") == ("401" if source == "file" else "200")
    if source == "file":
        assert user("get", "token", cluster) == "of-the-user"

    # A drain goes through the GCS, and not the dashboard.
    kubectl.patch("raycluster", cluster, {"spec": {"workerGroupSpecs": []}})
    assert kubectl.wait_for_event("DeletedWorkerPod").endswith("and has drained")


@pytest.mark.long
def test_an_open_cluster_stays_open_when_the_default_changes(kubectl, start_operator, user):
    operator = start_operator(variables=["ENABLE_DEFAULT_TOKEN_AUTH=false"])
    kubectl.apply(ray_cluster("c", cluster_spec(workers(0))))
    kubectl.wait_until_ready("c")
    operator.kill()
    start_operator()
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 1)
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=1)
    kubectl("delete", "pod", "-l", HEAD)
    (head,) = until(lambda: kubectl.names("pods", HEAD), "another head")
    kubectl("wait", "pod", head, "--for=condition=Ready", "--timeout=240s")
    assert not kubectl.names("secrets")

    # A token that is left from some local cluster would be refused.
    user.write(".ray/auth_token", "stale")
    address = f"http://{kubectl.status('pod', head)['podIP']}:8265"
    assert "done" in user("job", "submit", "--address", address, "--", "echo done").splitlines()


@pytest.mark.long
def test_a_setup_command_runs_as_written_and_a_worker_that_is_removed_ends_well(kubectl, install_operator):
    install_operator()
    setup = {"command": ["sh", "-c"], "args": ["echo 'two  words' > /tmp/f; export SET_UP=yes"]}
    spec = cluster_spec(workers(1, container=setup), head=group(rayStartParams={"num-cpus": "0"}))
    for pod in group_pods(spec):
        del pod["terminationGracePeriodSeconds"]
    # It keeps the Pod, and so how it ended.
    spec["workerGroupSpecs"][0]["template"]["metadata"] = {"finalizers": ["a.test/hold"]}
    kubectl.apply(ray_cluster("c", spec))
    kubectl.wait_until_ready("c")
    (worker,) = kubectl.names("pods", WORKERS)
    code = """
import os
from signal import SIG_IGN, SIGINT, getsignal
look = lambda: (open('/tmp/f').read(), os.environ['SET_UP'], getsignal(SIGINT) != SIG_IGN)
print(ray.get(ray.remote(look).remote()))
@ray.remote(num_cpus=1)
class Busy:
    def wait(self): pass
ray.get(Busy.options(name="busy", lifetime="detached").remote().wait.remote())"""
    assert in_head(kubectl, code) == repr(("two  words\n", "yes", True))
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 0)
    until(lambda: kubectl.status("pod", worker)["phase"] != "Running", "the worker to end")
    phase = kubectl.status("pod", worker)["phase"]
    kubectl.patch("pod", worker, {"metadata": {"finalizers": None}})
    assert phase == "Succeeded"


@pytest.mark.long
def test_neither_ray_datas_actors_nor_a_long_list_of_jobs_keep_a_cluster_from_being_idle(
    kubectl, install_operator, user
):
    install_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(head=group(rayStartParams={"num-cpus": "2"}))))
    kubectl.wait_until_ready("c")
    code = """
assert ray.data.range(10).map(lambda row: row).materialize().count() == 10
from ray.job_submission import JobSubmissionClient
client = JobSubmissionClient("http://127.0.0.1:8265")
for job in [client.submit_job(entrypoint="true", metadata={"notes": "x" * 3_000_000}) for _ in range(6)]:
    while not client.get_job_status(job).is_terminal():
        time.sleep(0.2)"""
    in_head(kubectl, code)
    (head,) = kubectl.names("pods", HEAD)
    assert len(str(ask_dashboard(kubectl, head, "/api/jobs/"))) > 16 << 20
    assert "DataUsageCollectionActor" in str(ask_dashboard(kubectl, head, "/api/v0/actors"))
    assert user("job", "list", "--cluster-name", "c").count("raysubmit_") == 6
    kubectl("annotate", "raycluster", "c", "heliostat.dev/idle-timeout=5s")
    kubectl.wait_for_event("SuspendedIdleCluster")
