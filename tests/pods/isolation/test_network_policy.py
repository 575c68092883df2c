"""networkPolicy, enforced by kube-router. KUBE_ROUTER_BIN names its program."""

import json
import subprocess

import pytest

from harness.background import Background
from harness.manifests import (
    RAY_IMAGE,
    cluster_spec,
    greeter_on_a_worker,
    group,
    ray_cluster,
    ray_job,
    workers,
)
from harness.programs import path_in
from harness.ray import HEAD, count_draining_nodes, start_actor
from harness.redis import USE_REDIS, count_keys, start_redis
from harness.waiting import until

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("_kube_router")]

NO_CPUS = {"rayStartParams": {"num-cpus": "0"}}
PRIVATE_PORTS = [6379, 8265, 10001, 52365]
ON_A_WORKER = "import ray, socket; print(ray.get(ray.remote(lambda: socket.gethostname()).remote()))"


@pytest.fixture
def _kube_router(cluster, tmp_path):
    program = [*cluster.prefix, path_in("KUBE_ROUTER_BIN")]
    flags = ["--run-router=false", "--run-service-proxy=false", "--enable-cni=false", "--health-port=0"]
    flags += [
        f"--kubeconfig={cluster.kubeconfig}",
        "--hostname-override=testbed",
        "--service-cluster-ip-range=10.96.0.0/16",
    ]
    router = Background([*program, *flags], tmp_path, "kube-router")
    router.wait_for("Starting network policy controller")
    yield
    router.close()
    subprocess.run([*program, "--cleanup-config"], check=True, capture_output=True)


def start_stranger(kubectl, name="stranger", **labels):
    """A Pod that has nothing to do with Ray, and listens on port 9000. Returns its address."""
    container = {"name": "ray", "image": RAY_IMAGE, "command": ["python", "-m", "http.server", "9000"]}
    spec = {"containers": [container], "terminationGracePeriodSeconds": 0}
    kubectl.apply(
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": labels}, "spec": spec}
    )
    return kubectl.wait_for_status("pod", name, phase="Running")["podIP"]


def connects(kubectl, pod, address, port):
    script = f"timeout 3 bash -c ': </dev/tcp/{address}/{port}' && echo yes || echo no"
    return kubectl("exec", pod, "-c", "ray", "--", "bash", "-c", script).strip() == "yes"


def open_ports(kubectl, pod, address, ports):
    return [port for port in ports if connects(kubectl, pod, address, port)]


def head_of(kubectl):
    (head,) = kubectl.items("pods", HEAD)
    return head["metadata"]["name"], head["status"]["podIP"]


def test_an_empty_policy_lets_the_cluster_work_and_keeps_other_pods_out(kubectl, recorder):
    start_redis(kubectl)
    stranger = start_stranger(kubectl)
    spec = cluster_spec(
        workers(0, maxReplicas=1),
        head=group(**NO_CPUS),
        enableInTreeAutoscaling=True,
        autoscalerOptions={"version": "v2"},
        gcsFaultToleranceOptions=USE_REDIS,
        networkPolicy={},
    )
    kubectl.apply(ray_cluster("c", spec))
    kubectl.wait_until_ready("c")
    assert count_keys(kubectl) > 0
    head, address = head_of(kubectl)
    assert open_ports(kubectl, head, address, PRIVATE_PORTS) == PRIVATE_PORTS
    assert open_ports(kubectl, "stranger", address, PRIVATE_PORTS) == []
    assert connects(kubectl, "stranger", stranger, 9000)
    assert not connects(kubectl, head, stranger, 9000)

    # The submitter gets in, the autoscaler gets out, the worker finds the head, and the recorder reads it.
    kubectl.apply(ray_job("j", f"python -c '{ON_A_WORKER}'", clusterSelector={"ray.io/cluster": "c"}))
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    run = recorder.ended("j")["id"]
    assert "c-workers-worker-" in recorder.user("job", "logs", run)
    worker = start_actor(kubectl, "busy")
    assert not connects(kubectl, "stranger", kubectl.status("pod", worker)["podIP"], 52365)
    assert not connects(kubectl, worker, "10.96.0.1", 443)

    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs", [])
    until(lambda: count_draining_nodes(kubectl) == 1, "Ray to drain the worker")
    assert kubectl.names("networkpolicies") == {"c-head", "c-workers-workers"}
    kubectl("delete", "pod", worker)
    until(lambda: kubectl.names("networkpolicies") == {"c-head"}, "the group's policy to go")

    kubectl.patch("raycluster", "c", {"spec": {"networkPolicy": None}})
    until(lambda: open_ports(kubectl, "stranger", address, PRIVATE_PORTS) == PRIVATE_PORTS, "an open head")
    assert connects(kubectl, head, stranger, 9000)


def test_a_service_answers_everybody_until_a_rule_names_its_port(kubectl, install_operator):
    install_operator()
    start_stranger(kubectl)
    start_stranger(kubectl, "friend", role="friend")
    service = greeter_on_a_worker("s", "Hello", networkPolicy={})
    kubectl.apply(service)
    kubectl.wait_for_status("rayservice", "s", numServeEndpoints=2)
    call = ["exec", "stranger", "--", "curl", "-sf", "-m", "5", "s-serve-svc:8000"]
    until(lambda: "Hello" in kubectl.attempt(*call).stdout, "an answer")
    addresses = [pod["status"]["podIP"] for pod in kubectl.items("pods", "ray.io/is-ray-node")]
    assert [open_ports(kubectl, "stranger", one, [8000, *PRIVATE_PORTS]) for one in addresses] == [[8000]] * 2

    rule = {"from": [{"podSelector": {"matchLabels": {"role": "friend"}}}], "ports": [{"port": 8000}]}
    service["spec"]["rayClusterConfig"]["networkPolicy"] = {
        side: {"ingressRules": [rule]} for side in ("head", "worker")
    }
    kubectl.apply(service)
    until(lambda: not any(connects(kubectl, "stranger", one, 8000) for one in addresses), "the narrower rule")
    assert all(connects(kubectl, "friend", one, 8000) for one in addresses)


def test_why_recognises_jobs_that_wait_for_the_network(kubectl, install_operator, user):
    install_operator()
    stranger = start_stranger(kubectl)
    packages = {
        "packages": ["absent"],
        "pip_install_options": [f"--index-url=http://{stranger}:9000", "--retries=100"],
    }
    environment = json.dumps({"pip": packages})
    kubectl.apply(ray_job("installs", "true", cluster_spec(networkPolicy={}), runtimeEnvYAML=environment))
    kubectl.wait_for_status("rayjob", "installs", jobStatus="PENDING")
    assert "denies egress" in user.attempt("why", "rayjob/installs").stdout

    selector = {"ray.io/cluster": kubectl.status("rayjob", "installs")["rayClusterName"]}
    fetch = f"import urllib.request as r; r.urlopen('http://{stranger}:9000', timeout=2)"
    download = f'until python -c "{fetch}"; do sleep 5; done'
    kubectl.apply(ray_job("downloads", download, clusterSelector=selector, submissionMode="HTTPMode"))
    until(lambda: "It cannot connect" in user.attempt("why", "rayjob/downloads").stdout, "the diagnosis")

    rule = {"to": [{"ipBlock": {"cidr": f"{stranger}/32"}}]}
    kubectl.set("raycluster", selector["ray.io/cluster"], "/spec/networkPolicy/head", {"egressRules": [rule]})
    kubectl.wait_for_status("rayjob", "downloads", jobStatus="SUCCEEDED")
