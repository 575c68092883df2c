"""`helio webhook` behind a real API server. Some tests need KubeRay itself."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import kuberay
from harness.background import Background
from harness.control_plane import free_ports
from harness.manifests import cluster_spec, ray_cluster, ray_job
from harness.pods import act_as_kubelet
from harness.programs import HELIO, helio, path_in
from harness.tpu import V6E_256, slices, slices_of, wait_for_slices
from harness.waiting import until

GOOGLES_NAME = "kuberay-tpu-mutating-webhook-cfg"


class Webhook:
    """With the flags of Google's, and under the names of its configurations."""

    def __init__(self, plane, kubectl, folder, program):
        self.plane, self.kubectl, self.folder, self.program = plane, kubectl, folder, program
        (self.port,), self.started = free_ports(1), []
        self.restart()

    def restart(self):
        if self.started:
            self.started[-1].kill()
        flags = [
            f"--bind-address=127.0.0.1:{self.port}",
            f"--kube-config-path={self.kubectl.kubeconfig}",
            "--v=0",
        ]
        flags += [f"--tls-cert-file={self.plane.certificate}", f"--tls-private-key-file={self.plane.key}"]
        self.started.append(Background([*self.program, *flags], self.folder, f"webhook-{len(self.started)}"))
        probe = ["--server", f"https://127.0.0.1:{self.port}", "get", "--raw", "/"]
        until(lambda: self.kubectl.attempt(*probe).stdout == "kuberay-tpu-webhook", "the webhook")

    def configure(self, kind, name, path, rule):
        bundle = base64.b64encode(self.plane.certificate.read_bytes()).decode()
        hook = {
            "name": "tpu.heliostat.test",
            "clientConfig": {"url": f"https://127.0.0.1:{self.port}{path}", "caBundle": bundle},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.kubectl.namespace}},
            "rules": [{"apiVersions": ["v1"], **rule}],
            "sideEffects": "NoneOnDryRun",
            "admissionReviewVersions": ["v1"],
        }
        header = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind + "WebhookConfiguration"}
        self.kubectl.apply({**header, "metadata": {"name": name}, "webhooks": [hook]})


def tpu_pod(**group):
    """As KubeRay makes it without index labels."""
    labels = {"ray.io/cluster": "c", "ray.io/group": "tpu", "ray.io/node-type": "worker"}
    metadata = {"generateName": "c-tpu-worker-", "labels": labels}
    return json.dumps(
        {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, **slices(1, **group)["template"]}
    )


@pytest.fixture
def start_webhook(control_plane, kubectl, tmp_path):
    started = []

    def start(program=(HELIO, "webhook")):
        hook = Webhook(control_plane, kubectl, tmp_path, program)
        started.append(hook)
        hook.configure(
            "Mutating",
            GOOGLES_NAME,
            "/mutate",
            {"apiGroups": [""], "resources": ["pods"], "operations": ["CREATE"]},
        )
        trial = ["create", "--dry-run=server", "-o", "json", "-f", "-"]
        until(
            lambda: "TPU_NAME" in kubectl.attempt(*trial, stdin=tpu_pod().replace('"c"', '"trial"')).stdout,
            "it to be called",
        )
        return hook

    yield start
    kubectl("delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "--all")
    for hook in started:
        hook.started[-1].close()


def test_concurrent_admissions_through_restarts_repeat_no_identity(kubectl, start_webhook, identities):
    hook, pod = start_webhook(), tpu_pod(topology="4x4x4", hosts=16)
    with ThreadPoolExecutor(8) as callers:

        def create():
            return kubectl.attempt("create", "-f", "-", stdin=pod).returncode == 0

        calls = [callers.submit(until, create, "a Pod to be admitted") for _ in range(48)]
        for count in (5, 25):
            identities.wait_until(lambda pods, count=count: pods > count)
            hook.restart()
    assert all(call.result() for call in calls)
    identities.wait_until(lambda pods: pods == 48)
    assert sum(map(len, slices_of(kubectl, 16).values())) == 48


def test_a_wrong_topology_is_denied_when_made_and_when_edited(kubectl, start_webhook):
    rule = {
        "apiGroups": ["ray.io"],
        "resources": ["rayclusters", "rayjobs"],
        "operations": ["CREATE", "UPDATE"],
    }
    start_webhook().configure("Validating", "kuberay-tpu-validating-webhook-cfg", "/validate", rule)
    wrong = cluster_spec(slices(0, hosts=4))

    def complaint(manifest):
        return kubectl.attempt("apply", "--dry-run=server", "-f", "-", stdin=json.dumps(manifest)).stderr

    until(lambda: "set it to 2" in complaint(ray_job("j", "true", wrong)), "a denial")
    kubectl.apply(ray_cluster("c", cluster_spec(slices(0))))
    assert "set it to 2" in complaint(ray_cluster("c", wrong))
    assert "Warning" in complaint(ray_cluster("c", cluster_spec(slices(0, accelerator="tpu-v9"))))


def test_it_leaves_the_operators_pods_alone(kubectl, start_webhook, start_operator):
    start_webhook()
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(slices(2))))
    wait_for_slices(kubectl, 2, 2)
    kubectl.wait_for_status("raycluster", "c", desiredWorkerReplicas=4)
    assert not kubectl.condition("c", "TpuPodsRewritten")
    check = helio(
        "install", "--check", "--kubeconfig", kubectl.kubeconfig, "--watch-namespace", kubectl.namespace
    )
    assert f"Delete MutatingWebhookConfiguration {GOOGLES_NAME}" in check.stdout


@pytest.mark.long
def test_googles_webhook_doubles_no_variable_and_draws_a_warning(kubectl, start_webhook, start_operator):
    start_webhook([path_in("TPU_WEBHOOK_BIN")])
    start_operator()
    kubectl.apply(
        ray_cluster("c", cluster_spec(slices(2), slices(2, topology="2x2x1", hosts=1) | {"groupName": "one"}))
    )
    wait_for_slices(kubectl, 2, 2)
    assert GOOGLES_NAME in kubectl.wait_for_condition("c", "TpuPodsRewritten")["message"]


@pytest.fixture
def start_kuberay(kubectl, tmp_path):
    path_in("KUBERAY_BIN")
    started = []

    def start(*flags):
        command = [*kuberay.command(kubectl, kubectl.namespace), "--reconcile-concurrency=4", *flags]
        started.append(Background(command, tmp_path, "kuberay"))
        return started[-1]

    yield start
    for peer in started:
        peer.close()


@pytest.mark.long
def test_behind_kuberay_8_slices_of_64_keep_their_identities(
    kubectl, start_webhook, start_kuberay, identities
):
    hook = start_webhook()
    start_kuberay()
    kubectl.apply(ray_cluster("c", cluster_spec(slices(8, **V6E_256))))
    # KubeRay makes the Pods of one cluster in turn; those of several come at once.
    kubectl.apply(ray_cluster("d", cluster_spec(slices(2, **V6E_256))))
    kubectl.apply(ray_cluster("e", cluster_spec(slices(24, topology="2x2x1", hosts=1))))
    identities.wait_until(lambda pods: pods > 100)
    hook.restart()
    first = wait_for_slices(kubectl, 8, 64)
    wait_for_slices(kubectl, 2, 64, "d")
    wait_for_slices(kubectl, 24, 1, "e")

    act_as_kubelet(kubectl, first["tpu-5"][7], "Failed")
    kubectl("delete", "pod", first["tpu-2"][63])
    hook.restart()
    healed = wait_for_slices(kubectl, 8, 64, without=[*first["tpu-2"].values(), *first["tpu-5"].values()])
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 5)
    assert wait_for_slices(kubectl, 5, 64).items() <= healed.items()
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 8)
    hook.restart()
    wait_for_slices(kubectl, 8, 64)
    identities.wait_until(lambda pods: pods == 640)


@pytest.mark.long
def test_behind_kuberay_a_slice_returns_only_once_its_old_hosts_have_ended(
    kubectl, start_webhook, start_kuberay
):
    start_webhook()
    peer = start_kuberay()
    kubectl.apply(ray_cluster("c", cluster_spec(slices(1, pod={"nodeName": "silent"}))))
    old = wait_for_slices(kubectl, 1, 2)
    act_as_kubelet(kubectl, old["tpu-0"][0], "Failed")
    peer.wait_for("is still a host of slice tpu-0")
    assert kubectl.names("pods", "ray.io/group=tpu") <= set(old["tpu-0"].values())
    kubectl("delete", "pod", old["tpu-0"][1], "--force", "--grace-period=0")
    wait_for_slices(kubectl, 1, 2, without=old["tpu-0"].values())


@pytest.mark.long
@pytest.mark.parametrize("index_labels", ["true", "false"])
def test_slices_from_kuberay_are_taken_over_as_they_are(
    kubectl, start_webhook, start_kuberay, start_operator, index_labels
):
    start_webhook()
    peer = start_kuberay(f"--feature-gates=RayMultiHostIndexing={index_labels}")
    kubectl.apply(ray_cluster("c", cluster_spec(slices(3))))
    theirs = wait_for_slices(kubectl, 3, 2)
    peer.kill()
    kubectl("delete", "mutatingwebhookconfiguration", GOOGLES_NAME)

    start_operator("--enable-leader-election=false")
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 4)
    assert theirs.items() <= wait_for_slices(kubectl, 4, 2).items()
