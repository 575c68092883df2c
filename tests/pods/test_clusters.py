import subprocess

import pytest
import yaml

from harness.manifests import cluster_spec, group, ray_cluster, ray_job, workers
from harness.programs import HELM, ROOT
from harness.ray import HEAD, WORKERS, in_head, kill_actor, pod_of_actor, start_actor
from harness.redis import USE_REDIS, count_keys, start_redis
from harness.waiting import until

pytestmark = pytest.mark.long
NO_CPUS = group(rayStartParams={"num-cpus": "0"})


def nodes_in_ray(kubectl):
    return int(in_head(kubectl, "print(sum(node['Alive'] for node in ray.nodes()))"))


@pytest.fixture
def chart(home):
    """Installed by Helm, for all namespaces, with a standby."""
    helm = [*home.prefix, HELM, "-n", home.namespace]
    subprocess.run(
        [
            *helm,
            "install",
            "heliostat",
            ROOT / "charts/heliostat",
            "--skip-crds",
            "--set=replicas=2",
            "--wait",
        ],
        check=True,
    )
    yield
    subprocess.run([*helm, "uninstall", "heliostat"], check=True)


@pytest.mark.usefixtures("chart")
def test_ray_sees_workers_come_and_go_as_the_spec_and_failures_demand(kubectl):
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1, pod={"restartPolicy": "Never"}))))
    kubectl.wait_for_status("raycluster", "c", state="ready")
    assert nodes_in_ray(kubectl) == 2
    (first,) = kubectl.names("pods", WORKERS)

    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 2)
    kubectl.attempt("exec", first, "-c", "ray", "--", "killall", "-9", "raylet")
    until(lambda: first not in kubectl.names("pods"), "the dead worker to go")
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=2)
    until(lambda: nodes_in_ray(kubectl) == 3, "Ray to see both workers")

    kubectl.patch("raycluster", "c", {"spec": {"suspend": True}})
    kubectl.wait_for_status("raycluster", "c", state="suspended")
    assert not kubectl.names("pods")


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_rays_autoscaler_adds_a_worker_on_demand_and_removes_it_when_idle(kubectl, install_operator, version):
    install_operator()
    options = {"version": version, "idleTimeoutSeconds": 5}
    spec = cluster_spec(
        workers(0, maxReplicas=2), head=NO_CPUS, enableInTreeAutoscaling=True, autoscalerOptions=options
    )
    kubectl.apply(ray_cluster("c", spec))
    kubectl.wait_until_ready("c")
    assert "c-workers-worker-" in in_head(
        kubectl, "print(ray.get(ray.remote(lambda: socket.gethostname()).remote()))"
    )
    until(lambda: not kubectl.names("pods", WORKERS), "the idle worker to go")


def test_status_gives_the_root_cause_for_each_stuck_group(kubectl, install_operator):
    install_operator()
    failing = {
        "restartPolicy": "Never",
        "initContainers": [
            {
                "name": "setup",
                "image": "rancher/curl",
                "imagePullPolicy": "Never",
                "command": ["sh", "-c", "exit 42"],
            }
        ],
    }
    greedy = {
        "command": ["python", "-c"],
        "args": ["b'ray start' * 10**8"],
        "resources": {"limits": {"memory": "64Mi"}},
    }
    groups = [
        workers(1, "gpu", container={"resources": {"limits": {"nvidia.com/gpu": 512}}}),
        workers(1, "image", container={"image": "absent:1", "imagePullPolicy": "Never"}),
        workers(1, "init", pod=failing),
        workers(1, "memory", container=greedy),
        workers(1, "crash", container={"command": ["sh", "-c", "exit 3 # ray start"]}),
    ]
    kubectl.apply(ray_cluster("c", cluster_spec(*groups)))
    causes = [
        "gpu (Unschedulable)",
        "Insufficient nvidia.com/gpu",
        "image (ImagePullFailed)",
        "setup exited with code 42",
        "memory (OutOfMemory)",
        "crash (CrashLoop)",
    ]
    until(
        lambda: all(cause in (kubectl.condition("c", "Ready") or {}).get("message", "") for cause in causes),
        "every cause",
    )
    first = kubectl.names("pods", "ray.io/group=init")
    until(lambda: kubectl.names("pods", "ray.io/group=init") - first, "the failed Pod to be replaced")


def test_ready_turns_false_when_a_new_head_cannot_be_scheduled(kubectl, install_operator):
    install_operator()
    kubectl.apply(ray_cluster("c", cluster_spec()))
    kubectl.wait_until_ready("c")
    kubectl.apply(
        ray_cluster(
            "c", cluster_spec(head=group({"resources": {"limits": {"cpu": "900"}}})), replace_head="true"
        )
    )
    assert (
        "Insufficient cpu"
        in kubectl.wait_for_condition("c", "Ready", status="False", reason="Unschedulable")["message"]
    )


def test_a_fault_tolerant_cluster_outlives_its_head_and_leaves_redis_empty(kubectl, install_operator):
    install_operator()
    start_redis(kubectl)
    kubectl.apply(
        ray_cluster("c", cluster_spec(workers(1), head=NO_CPUS, gcsFaultToleranceOptions=USE_REDIS))
    )
    kubectl.wait_until_ready("c")
    worker = start_actor(kubectl, "survivor")

    (head,) = kubectl.names("pods", HEAD)
    kubectl("delete", "pod", head)
    until(lambda: kubectl.status("raycluster", "c")["head"].get("podName", head) != head, "a new head")
    kubectl.wait_until_ready("c")
    assert pod_of_actor(kubectl, "survivor") == worker

    assert count_keys(kubectl) > 0
    kubectl("delete", "raycluster", "c")
    assert count_keys(kubectl) == 0


def test_a_cluster_is_suspended_only_once_nothing_runs_on_it(kubectl, install_operator):
    install_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(authOptions={"mode": "token"})))
    kubectl.wait_until_ready("c")
    start_actor(kubectl, "resident", cpus=0)
    in_head(kubectl, "from ray import serve; serve.start()")
    kubectl("annotate", "raycluster", "c", "heliostat.dev/idle-timeout=5s")
    kubectl.wait_for_condition("c", "Idle", status="False")

    kill_actor(kubectl, "resident")
    kubectl.wait_for_condition("c", "Idle", message="Serve is running")
    # A job that leaves its driver behind.
    stray = "import ray, time; ray.init(); open('/tmp/up', 'w'); time.sleep(600)"
    entrypoint = f'setsid python -c "{stray}" >/dev/null 2>&1 & until [ -e /tmp/up ]; do sleep 0.2; done'
    selector = {"ray.io/cluster": "c"}
    kubectl.apply(
        ray_job("j", entrypoint, submissionMode="HTTPMode", clusterSelector=selector, jobId="stray")
    )
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    in_head(kubectl, "from ray import serve; serve.shutdown()")
    kubectl.wait_for_condition("c", "Idle", message="The driver of job stray is running")

    kubectl("exec", "service/c-head-svc", "--", "pkill", "-f", "/tmp/up")
    assert "idle for 5s" in kubectl.wait_for_event("SuspendedIdleCluster")
    kubectl.wait_for_status("raycluster", "c", state="suspended")

    kubectl("annotate", "raycluster", "c", "heliostat.dev/idle-action=Delete")
    kubectl.patch("raycluster", "c", {"spec": {"suspend": False}})
    until(lambda: not kubectl.names("rayclusters"), "the cluster to be deleted")


@pytest.mark.unrestricted
def test_a_production_manifest_scales_from_demand_and_answers_on_its_ports(kubectl, install_operator):
    install_operator()
    text = (ROOT / "tests/pods/instill-raycluster.yaml").read_text()
    kubectl("apply", "-f", "-", stdin=text)
    kubectl.wait_until_ready("core-ray")

    head = next(yaml.safe_load_all(text))["spec"]["headGroupSpec"]["template"]["spec"]["containers"][0]
    (worker,) = kubectl.names("pods", WORKERS)
    for port in [one["containerPort"] for one in head["ports"]]:
        connect = ["exec", worker, "--", "bash", "-c", f": </dev/tcp/core-ray-head-svc/{port}"]
        until(lambda connect=connect: kubectl.attempt(*connect).returncode == 0, f"port {port}")

    assert len({start_actor(kubectl, name, "core-ray", cpus=2) for name in ("first", "second")}) == 2
    kill_actor(kubectl, "second", "core-ray")
    until(lambda: kubectl.names("pods", WORKERS) == {worker}, "the idle worker to go")
