"""What users write stays text, and what is secret stays in the spec."""

import base64
import json
import subprocess
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote

import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness.manifests import cluster_spec, group, ray_cluster, ray_job, ray_object, workers
from harness.pods import act_as_kubelet, wait_for_pods
from harness.servers import serving
from harness.waiting import until

AWKWARD = "a'b\"c $(HOME) `id`; ../%2e?x=1#y \\ é\r\nX-Added: 1"
SECRET, NUMBER = "correct-horse", 8675309123
FAILED = {
    "submission_id": "failed",
    "status": "FAILED",
    "message": f"Cannot get https://me:{SECRET}@code.example/a.zip, last available logs:\nits own output",
}


@pytest.fixture
def dashboard():
    """Stands in for Ray's, to show the very bytes of each request. It knows one job, `failed`."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            seen.append(
                (self.path, self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            )
            known = {"/api/version": {"session_name": "s"}, "/api/jobs/": {}, "/api/jobs/failed": FAILED}
            self.send_response(200 if self.path in known else 404)
            self.end_headers()
            self.wfile.write(json.dumps(known.get(self.path, "does not exist")).encode())

        do_GET = do_POST = answer

    with serving(Handler) as server:
        yield str(server.server_port), seen


def test_text_stays_text_in_commands_requests_and_metrics(kubectl, start_operator, dashboard, tmp_path):
    port, requests = dashboard
    operator = start_operator("--metrics-addr=127.0.0.1:0", "--enable-metrics")
    head = group(rayStartParams={"dashboard-port": port}, resources={AWKWARD: "1"})
    fields = {"submissionMode": "HTTPMode", "jobId": AWKWARD, "metadata": {AWKWARD: AWKWARD}}
    kubectl.apply(ray_job("j", AWKWARD, cluster_spec(head=head), **fields))
    (pod,) = wait_for_pods(kubectl, 1)

    (script,) = kubectl.get("pod", pod)["spec"]["containers"][0]["args"]
    assert "$(" not in script, "the kubelet would expand it"
    words = subprocess.run(
        ["bash", "-c", 'ray() { printf "%s\\0" "$@"; }; ' + script], capture_output=True, text=True
    )
    (resources,) = [word for word in words.stdout.split("\0") if word.startswith("--resources=")]
    assert json.loads(resources.partition("=")[2]) == {AWKWARD: 1}

    act_as_kubelet(kubectl, pod, podIP="127.0.0.1")
    sent = json.loads(until(lambda: next((body for _, _, body in requests if body), None), "the submission"))
    assert (sent["entrypoint"], sent["submission_id"], sent["metadata"]) == (
        AWKWARD,
        AWKWARD,
        {AWKWARD: AWKWARD},
    )
    (lookup,) = {path for path, _, _ in requests} - {"/api/version", "/api/jobs/"}
    assert [unquote(part) for part in lookup.split("/")] == ["", "api", "jobs", AWKWARD]
    assert not [headers for _, headers, _ in requests if "X-Added" in headers]

    kubectl.apply(ray_job("forged", "true", managedBy="kueue.x-k8s.io/multikueue"))
    kubectl.patch("rayjob", "forged", {"status": {"jobDeploymentStatus": AWKWARD}}, "--subresource", "status")
    until(lambda: 'deployment_status="Unknown"' in operator.fetch("metrics", "/metrics"), "its metrics")
    families = list(text_string_to_metric_families(operator.fetch("metrics", "/metrics")))
    assert {
        one.labels["name"]
        for family in families
        if family.name == "kuberay_job_info"
        for one in family.samples
    } == {"j", "forged"}
    assert all(json.loads(line) for line in operator.stdout.split("\n")[:-1])


def test_secrets_reach_no_log_event_or_status(kubectl, start_operator, dashboard):
    port, requests = dashboard
    operator = start_operator("--metrics-addr=127.0.0.1:0", "--enable-metrics", "--zap-log-level=debug")
    variable = {"name": "KEY", "value": SECRET}
    redis = {"redisAddress": "redis:6379", "redisPassword": {"value": SECRET}}
    # In fields that the CRDs leave to the operator.
    header = {"name": "Key", "value": NUMBER}
    refused = {
        "unquoted": {"livenessProbe": {"httpGet": {"port": 80, "httpHeaders": [header]}}},
        "one-line": {"lifecycle": {"postStart": {"exec": {"command": f"login --password {SECRET}"}}}},
    }
    for name, container in refused.items():
        kubectl.apply(ray_cluster(name, cluster_spec(head=group(container))))
    twice = {**variable, "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
    kubectl.apply(
        ray_cluster("bad-pod", cluster_spec(head=group({"env": [twice]}), gcsFaultToleranceOptions=redis))
    )
    mistakes = {"unclosed": f'{{KEY: "{SECRET}', "equals": f"{{KEY={SECRET}}}", "star": f"{{KEY: *{SECRET}}}"}
    for name, text in mistakes.items():
        kubectl.apply(ray_job(name, "true", runtimeEnvYAML="env_vars: " + text))
    config = f'applications: [{{runtime_env: {{env_vars: {{KEY: "{SECRET}'
    kubectl.apply(
        ray_object("RayService", "s", {"serveConfigV2": config, "rayClusterConfig": cluster_spec()})
    )
    head = group({"env": [variable]}, rayStartParams={"dashboard-port": port})
    spec = cluster_spec(workers(0), head=head, authOptions={"mode": "token"})
    environment = f"env_vars: {{KEY: {SECRET}}}"
    kubectl.apply(ray_job("good", "true", spec, submissionMode="HTTPMode", runtimeEnvYAML=environment))

    act_as_kubelet(kubectl, *wait_for_pods(kubectl, 1), podIP="127.0.0.1")
    until(lambda: any(SECRET.encode() in body for _, _, body in requests), "the submission")
    kubectl.wait_for_event("FailedToCreateHeadPod")
    for name in refused:
        kubectl.wait_for_condition(name, "SpecRefused", status="True")
    for name in mistakes:
        kubectl.wait_for_status("rayjob", name, jobDeploymentStatus="ValidationFailed")
    kubectl.wait_for_condition("s", "Ready", "rayservice", status="False")

    stored = kubectl.get("secret", kubectl.get("rayjob", "good")["status"]["rayClusterName"])
    token = base64.b64decode(stored["data"]["auth_token"]).decode()
    assert any(token in str(headers) for _, headers, _ in requests)
    statuses = [one.get("status") for one in kubectl.items("rayclusters,rayjobs,rayservices")]
    said = [
        operator.stdout,
        operator.stderr,
        operator.fetch("metrics", "/metrics"),
        statuses,
        kubectl.items("events"),
    ]
    for secret in (SECRET, str(NUMBER), token, stored["data"]["auth_token"]):
        assert secret not in str(said)


def test_a_failed_jobs_output_stays_in_its_namespace_and_without_credentials(
    kubectl, start_operator, dashboard
):
    operator = start_operator()
    spec = cluster_spec(head=group(rayStartParams={"dashboard-port": dashboard[0]}))
    kubectl.apply(ray_job("j", "true", spec, submissionMode="HTTPMode", jobId="failed"))
    act_as_kubelet(kubectl, *wait_for_pods(kubectl, 1), podIP="127.0.0.1")
    kubectl.wait_for_event("AppFailed")
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed")
    for said in (str(kubectl.get("rayjob", "j")["status"]), str(kubectl.items("events"))):
        assert "https://***@code.example/a.zip" in said
        assert "its own output" in said
    assert "https://***@code.example/a.zip" in operator.stdout
    assert "its own output" not in operator.stdout
