"""tlsOptions. The takeover also needs CERT_MANAGER_BIN, cert-manager's controller, and CERT_MANAGER_CRDS."""

import pytest

from harness import kuberay
from harness.background import Background
from harness.manifests import RAY_IMAGE, cluster_spec, greeter_on_a_worker, group, ray_cluster, workers
from harness.programs import path_in
from harness.ray import count_draining_nodes, in_head, pod_of_actor, start_actor
from harness.waiting import until

pytestmark = pytest.mark.long

NO_CPUS = {"rayStartParams": {"num-cpus": "0"}}
TLS = {"tlsOptions": {"enabled": True}}


def secret_versions(kubectl):
    return {one["metadata"]["name"]: one["metadata"]["resourceVersion"] for one in kubectl.items("secrets")}


def test_an_autoscaling_cluster_runs_a_job_drains_and_is_recorded(kubectl, recorder, user):
    spec = cluster_spec(
        workers(0, maxReplicas=1),
        head=group(**NO_CPUS),
        enableInTreeAutoscaling=True,
        autoscalerOptions={"version": "v2"},
        **TLS,
    )
    kubectl.apply(ray_cluster("c", spec))
    kubectl.wait_until_ready("c")
    secrets = secret_versions(kubectl)
    user.enter_project(
        main="import ray, socket\nprint(ray.get(ray.remote(lambda: socket.gethostname()).remote()))"
    )
    assert "c-workers-worker-" in user(
        "job",
        "submit",
        "--cluster-name",
        "c",
        "--submission-id",
        "j",
        "--working-dir",
        ".",
        "--",
        "python",
        "main.py",
    )
    assert secret_versions(kubectl) == secrets
    # The recorder can get the code only from the GCS.
    until(lambda: list(recorder.store.rglob("*.zip")), "the code to be recorded")

    worker = start_actor(kubectl, "busy")
    assert kubectl.attempt("exec", worker, "-c", "ray", "--", "ls", "/var/run/heliostat-tls").returncode != 0
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs", [])
    until(lambda: count_draining_nodes(kubectl) == 1, "Ray to drain the worker")


def test_a_node_needs_a_certificate_of_the_clusters_own_authority(kubectl, install_operator):
    install_operator()
    for name in ("c", "other"):
        kubectl.apply(ray_cluster(name, cluster_spec(authOptions={"mode": "disabled"}, **TLS)))
    plain = {"name": "ray", "image": RAY_IMAGE, "command": ["sleep", "infinity"]}
    kubectl.apply(
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "plain"}, "spec": {"containers": [plain]}}
    )
    heads = {}
    for name in ("c", "other"):
        kubectl.wait_until_ready(name)
        heads[name] = kubectl.status("raycluster", name)["head"]
    kubectl.wait_for_status("pod", "plain", phase="Running")
    authority = kubectl("exec", heads["c"]["podName"], "--", "cat", "/etc/ray/tls/ca.crt")

    def joins(pod, variables=""):
        quickly = "RAY_AUTH_MODE=disabled RAY_gcs_server_port_wait_time_s=3 RAY_py_gcs_connect_timeout_s=3"
        start = f"timeout 40 ray start --address={heads['c']['podIP']}:6379 --dashboard-agent-listen-port=0"
        script = f"cat >/tmp/ca.crt; {quickly} {variables} {start} >/dev/null 2>&1"
        return kubectl.attempt("exec", "-i", pod, "--", "bash", "-c", script, stdin=authority).returncode == 0

    assert not joins("plain")
    # This one trusts the head, so only the head can be the one that refuses.
    assert not joins(heads["other"]["podName"], "RAY_TLS_CA_CERT=/tmp/ca.crt")
    assert in_head(kubectl, "print(len(ray.nodes()))") == "1"
    assert joins(heads["c"]["podName"])
    assert in_head(kubectl, "print(len(ray.nodes()))") == "2"


def test_a_service_serves_and_drains_through_the_api_servers_proxy(kubectl, install_operator, start_callers):
    install_operator("--use-kubernetes-proxy")
    kubectl.apply(greeter_on_a_worker("s", "Hello", **TLS))
    kubectl.wait_for_status("rayservice", "s", numServeEndpoints=2)
    start_callers().expect("Hello")
    (cluster,) = kubectl.names("rayclusters")
    kubectl.set("raycluster", cluster, "/spec/workerGroupSpecs/0/replicas", 0)
    until(lambda: count_draining_nodes(kubectl, cluster) == 1, "Ray to drain the worker")


@pytest.fixture
def start_kuberay(kubectl, home, tmp_path):
    """With the cert-manager that it needs."""
    kubectl.apply_crds(path_in("CERT_MANAGER_CRDS"))
    kuberay.install_crds(kubectl)
    flags = [f"--kubeconfig={kubectl.kubeconfig}", f"--namespace={kubectl.namespace}", "--leader-elect=false"]
    started = [Background([*kubectl.prefix, path_in("CERT_MANAGER_BIN"), *flags], tmp_path, "cert-manager")]

    def start():
        gates = "--feature-gates=RayClusterMTLS=true,RayClusterNetworkPolicy=true"
        started.append(kuberay.start(kubectl, tmp_path, f"kuberay-{len(started)}", home.namespace, [gates]))
        started[-1].wait_for("Starting workers")
        return started[-1]

    yield start
    for process in started:
        process.close()
    kubectl.install_crds()


def add_worker(kubectl, name, replicas):
    lives = kubectl.pod_lives()
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", replicas)
    kubectl.wait_for_status("raycluster", "c", readyWorkerReplicas=replicas)
    start_actor(kubectl, name)
    assert lives < kubectl.pod_lives()


@pytest.mark.unrestricted
@pytest.mark.parametrize("first", ["kuberay", "heliostat"])
def test_a_running_cluster_changes_hands(kubectl, home, install_operator, start_kuberay, first):
    peer = start_kuberay() if first == "kuberay" else None
    if not peer:
        kubectl.adaptations.append(kuberay.on_its_ray)
        install_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1), head=group(**NO_CPUS), networkPolicy={}, **TLS)))
    kubectl.wait_for_status("raycluster", "c", state="ready")
    worker = start_actor(kubectl, "witness")
    replicas = 1
    if peer:
        peer.kill()
        install_operator()
        kubectl.wait_until_ready("c")
        add_worker(kubectl, "under-heliostat", replicas := 2)
    home("delete", "deployment", "heliostat")
    start_kuberay()
    add_worker(kubectl, "under-kuberay", replicas + 1)
    assert pod_of_actor(kubectl, "witness") == worker
