"""Under somebody else's mutating webhook."""

import json
from base64 import b64encode
from contextlib import ExitStack

import pytest

from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.pods import act_as_kubelet, wait_for_pods
from harness.ray import WORKERS
from harness.servers import serving_json
from harness.waiting import until

REPLACE_LABELS = {"op": "add", "path": "/metadata/labels", "value": {"team": "a"}}
CHANGE_GROUP = {"op": "add", "path": "/metadata/labels/ray.io~1group", "value": "other"}


@pytest.fixture
def mutate(kubectl, tmp_path):
    """Returns the list of the objects whose creation it has been asked about."""
    with ExitStack() as stack:

        def install(change, operations, resource="pods", group="", when="true"):
            created = []

            def answer(_path, _headers, body):
                review = json.loads(body)
                request = review.pop("request")
                if request["operation"] == "CREATE":
                    created.append(request["object"])
                patch = {"patchType": "JSONPatch", "patch": b64encode(json.dumps([change]).encode()).decode()}
                return 200, {**review, "response": {"uid": request["uid"], "allowed": True, **patch}}

            url, certificate = stack.enter_context(serving_json(tmp_path, answer))
            hook = {
                "name": "a.test.example",
                "clientConfig": {"url": url, "caBundle": b64encode(certificate.read_bytes()).decode()},
                "rules": [
                    {
                        "apiGroups": [group],
                        "apiVersions": ["v1"],
                        "operations": operations,
                        "resources": [resource],
                    }
                ],
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": kubectl.namespace}},
                "matchConditions": [{"name": "when", "expression": when}],
                "sideEffects": "None",
                "admissionReviewVersions": ["v1"],
            }
            kind, metadata = "MutatingWebhookConfiguration", {"name": kubectl.namespace}
            kubectl.apply(
                {
                    "apiVersion": "admissionregistration.k8s.io/v1",
                    "kind": kind,
                    "metadata": metadata,
                    "webhooks": [hook],
                }
            )
            stack.callback(kubectl, "delete", kind, kubectl.namespace, "--ignore-not-found")
            trial = ["run", "trial", "--image=none"] if resource == "pods" else ["create", "-f", "-"]
            job = json.dumps(ray_job("trial", "true"))
            until(
                lambda: kubectl(*trial, "--dry-run=server", stdin=job) and created, "the webhook to be called"
            )
            created.clear()
            return created

        yield install


@pytest.mark.parametrize("change", [REPLACE_LABELS, CHANGE_GROUP], ids=["all", "group"])
def test_labels_that_are_changed_at_creation_are_put_back(kubectl, start_operator, mutate, change):
    created = mutate(change, ["CREATE"])
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(2))))
    for pod in wait_for_pods(kubectl, 3, "ray.io/cluster=c,ray.io/group in (headgroup,workers)"):
        act_as_kubelet(kubectl, pod)
    kubectl.wait_until_ready("c")
    assert len(created) == 3
    assert "restored" in kubectl.wait_for_event("ChangedByWebhook")


@pytest.mark.parametrize(
    ("change", "label"), [(REPLACE_LABELS, "ray.io/cluster"), (CHANGE_GROUP, "ray.io/group")]
)
def test_labels_that_cannot_be_put_back_are_reported_and_leave_no_pods(
    kubectl, start_operator, mutate, change, label
):
    created = mutate(change, ["CREATE", "UPDATE"])
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(50))))
    ready = kubectl.wait_for_condition("c", "Ready", reason="FailedCreateHeadPod")
    assert f"webhook changes its label {label}" in ready["message"]
    until(
        lambda: len(created) == 4 and not kubectl.names("pods"), "the second try of each group to be undone"
    )

    kubectl("delete", "mutatingwebhookconfiguration", kubectl.namespace)
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", 1)
    wait_for_pods(kubectl, 2, "ray.io/cluster=c")


def test_a_pod_that_loses_its_labels_when_it_is_edited_does_not_run_on(kubectl, start_operator, mutate):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1))))
    (worker,) = wait_for_pods(kubectl, 1, WORKERS)
    adopting = "request.operation == 'UPDATE' && 'heliostat.dev/template-hash' in object.metadata.annotations"
    mutate(REPLACE_LABELS, ["CREATE", "UPDATE"], when=f"request.dryRun || {adopting}")
    kubectl("annotate", "pod", worker, "heliostat.dev/template-hash-", "kept=true")
    assert worker in kubectl.wait_for_event("ChangedByWebhook")
    until(lambda: worker not in kubectl.names("pods"), "the Pod to go")


def test_a_worker_whose_ray_has_died_behind_an_injected_proxy_is_replaced(kubectl, start_operator, mutate):
    mutate(
        {"op": "add", "path": "/spec/containers/0", "value": {"name": "proxy", "image": "proxy"}}, ["CREATE"]
    )
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1, pod={"restartPolicy": "Never"}))))
    (worker,) = wait_for_pods(kubectl, 1, WORKERS)
    common = {"image": "", "imageID": "", "ready": False, "restartCount": 0}
    statuses = [
        {"name": "proxy", "state": {"running": {}}, **common},
        {"name": "ray", "state": {"terminated": {"exitCode": 1}}, **common},
    ]
    act_as_kubelet(kubectl, worker, containerStatuses=statuses)
    until(lambda: kubectl.names("pods", WORKERS) - {worker}, "another worker")


def test_a_null_that_a_webhook_patches_in_is_not_stored(kubectl, mutate):
    change = {"op": "add", "path": "/spec/rayClusterSpec/headGroupSpec/rayStartParams", "value": None}
    mutate(change, ["CREATE"], "rayjobs", "ray.io")
    job = ray_job("j", "true")
    del job["spec"]["rayClusterSpec"]["workerGroupSpecs"]
    kubectl.apply(job)
    stored = kubectl.get("rayjob", "j")["spec"]["rayClusterSpec"]
    assert (stored["headGroupSpec"]["rayStartParams"], stored["workerGroupSpecs"]) == ({}, [])
