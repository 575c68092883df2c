"""Under Kueue itself. KUEUE_BIN names its program, and KUEUE_CRDS the folder of its CRDs."""

import base64
import json

import pytest

from harness.background import Background
from harness.certificates import make_certificate
from harness.manifests import counted_job, group
from harness.programs import path_in
from harness.waiting import until

pytestmark = pytest.mark.long
NODE = "10.244.0.1"


def kueue_object(kind, name, **spec):
    return {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": kind, "metadata": {"name": name}, "spec": spec}


def webhook(certificate):
    """Kueue suspends a new job through this."""
    rule = {
        "apiGroups": ["ray.io"],
        "apiVersions": ["v1"],
        "operations": ["CREATE"],
        "resources": ["rayjobs"],
    }
    client = {
        "url": f"https://{NODE}:9443/mutate-ray-io-v1-rayjob",
        "caBundle": base64.b64encode(certificate).decode(),
    }
    hook = {"name": "mrayjob.kb.io", "clientConfig": client, "rules": [rule], "sideEffects": "None"}
    return {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "MutatingWebhookConfiguration",
        "metadata": {"name": "kueue"},
        "webhooks": [{**hook, "admissionReviewVersions": ["v1"]}],
    }


@pytest.fixture
def kueue(kubectl, tmp_path):
    program = path_in("KUEUE_BIN")
    kubectl.apply_crds(path_in("KUEUE_CRDS"))
    make_certificate(tmp_path, "tls", host=f"IP:{NODE}")
    config = {
        "apiVersion": "config.kueue.x-k8s.io/v1beta2",
        "kind": "Configuration",
        "webhook": {"certDir": str(tmp_path)},
        "metrics": {"bindAddress": "0"},
        "leaderElection": {"leaderElect": False},
        "internalCertManagement": {"enable": False},
        "integrations": {"frameworks": ["ray.io/rayjob"]},
    }
    (tmp_path / "kueue.json").write_text(json.dumps(config))
    flags = [f"--config={tmp_path}/kueue.json", "--feature-gates=VisibilityOnDemand=false"]
    # It reads a certificate from a fixed place in /etc, which only it gets to see.
    (tmp_path / "etc/kueue/metrics").mkdir(parents=True)
    (tmp_path / "etc/kueue/metrics/certs").symlink_to(tmp_path)
    overlay = f'mount -t overlay overlay -o lowerdir={tmp_path}/etc:/etc /etc && exec "$0" "$@"'
    command = [*kubectl.prefix, "unshare", "--mount", "sh", "-c", overlay, program, *flags]
    manager = Background(command, tmp_path, "kueue")
    try:
        manager.wait_for("Serving webhook server")
        kubectl.apply(webhook((tmp_path / "tls.crt").read_bytes()))
        yield
    finally:
        kubectl("delete", "mutatingwebhookconfiguration", "kueue", "--ignore-not-found")
        manager.close()


@pytest.mark.usefixtures("kueue")
def test_a_queued_job_waits_for_quota_and_runs_where_kueue_puts_it(kubectl, install_operator, tmp_path):
    install_operator()
    kubectl("label", "node", "testbed", "pool=spot", "--overwrite")
    kubectl.apply(kueue_object("ResourceFlavor", "spot", nodeLabels={"pool": "spot"}))
    quotas = [{"name": "cpu", "nominalQuota": 2}, {"name": "memory", "nominalQuota": "64Gi"}]
    covered = {"coveredResources": ["cpu", "memory"], "flavors": [{"name": "spot", "resources": quotas}]}
    kubectl.apply(
        kueue_object("ClusterQueue", "one-at-a-time", namespaceSelector={}, resourceGroups=[covered])
    )
    kubectl.apply(kueue_object("LocalQueue", "queue", clusterQueue="one-at-a-time"))

    def enqueue(name):
        # Kueue places a submitter only if the job has a template for it.
        submitter = group(pod={"restartPolicy": "Never"})["template"]
        job = counted_job(name, tmp_path, "K8sJobMode", submitterPodTemplate=submitter)
        job["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "queue"}
        kubectl.apply(job)

    enqueue("first")
    kubectl.wait_for_status("rayjob", "first", jobStatus="RUNNING")
    enqueue("second")
    kubectl.wait_for_status("localqueue", "queue", admittedWorkloads=1, pendingWorkloads=1)
    kubectl.wait_for_status("rayjob", "second", jobDeploymentStatus="Suspended")
    assert len(kubectl.names("rayclusters")) == 1
    assert [pod["spec"]["nodeSelector"] for pod in kubectl.items("pods")] == [{"pool": "spot"}] * 2

    (tmp_path / "finish").touch()
    for name in ("first", "second"):
        kubectl.wait_for_status("rayjob", name, jobDeploymentStatus="Complete")
        assert (tmp_path / name).read_text() == "ran\n"
    until(lambda: kubectl.status("localqueue", "queue")["admittedWorkloads"] == 0, "the quota to be free")
