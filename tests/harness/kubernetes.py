"""A test's own namespace on an API server."""

import json
import secrets
import subprocess

from harness.programs import KUBERNETES_BIN, helio
from harness.waiting import until


class Kubectl:
    def __init__(self, kubeconfig, namespace="default", prefix=()):
        self.kubeconfig, self.namespace, self.prefix = kubeconfig, namespace, list(prefix)
        # What `apply` does to each manifest first.
        self.adaptations = []

    def attempt(self, *arguments, stdin=""):
        options = ["--kubeconfig", self.kubeconfig, "--cache-dir", self.kubeconfig.parent / "cache"]
        command = [*self.prefix, KUBERNETES_BIN / "kubectl", *options, "-n", self.namespace, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300)

    def __call__(self, *arguments, stdin=""):
        result = self.attempt(*arguments, stdin=stdin)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def apply(self, manifest):
        self("apply", "-f", "-", stdin=json.dumps(self.adapted(manifest)))

    def adapted(self, manifest):
        for adapt in self.adaptations:
            manifest = adapt(manifest)
        return manifest

    def evict(self, pod):
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}
        path = f"/api/v1/namespaces/{self.namespace}/pods/{pod}/eviction"
        self("create", "--raw", path, "-f", "-", stdin=json.dumps(eviction))

    def enforce_restricted(self):
        self("label", "namespace", self.namespace, "pod-security.kubernetes.io/enforce=restricted")

    def get(self, *arguments):
        return json.loads(self("get", *arguments, "-o", "json"))

    def items(self, kind, selector=""):
        return self.get(kind, "-l", selector)["items"]

    def names(self, kind, selector=""):
        return {item["metadata"]["name"] for item in self.items(kind, selector)}

    def patch(self, kind, name, changes, *options):
        self("patch", kind, name, "--type", "merge", "-p", json.dumps(changes), *options)

    def set(self, kind, name, path, value):
        self(
            "patch",
            kind,
            name,
            "--type",
            "json",
            "-p",
            json.dumps([{"op": "add", "path": path, "value": value}]),
        )

    def status(self, kind, name):
        return self.get(kind, name).get("status", {})

    def condition(self, name, condition_type, kind="raycluster"):
        conditions = self.status(kind, name).get("conditions", [])
        return next((one for one in conditions if one["type"] == condition_type), None)

    def wait_for_condition(self, name, condition_type, kind="raycluster", **wanted):
        def matching():
            found = self.condition(name, condition_type, kind)
            return found if found and wanted.items() <= found.items() else None

        return until(matching, f"{condition_type} of {name} to have {wanted}")

    def wait_until_ready(self, name, kind="raycluster"):
        self.wait_for_condition(name, "Ready", kind, status="True")

    def wait_for_event(self, reason):
        """Returns its message."""
        found = until(lambda: [one for one in self.items("events") if one["reason"] == reason], reason)
        return found[0]["message"]

    def pod_lives(self, selector="ray.io/is-ray-node"):
        """What changes if a Pod is replaced or restarted."""
        return {
            (
                pod["metadata"]["uid"],
                pod["metadata"].get("deletionTimestamp"),
                sum(one["restartCount"] for one in pod["status"].get("containerStatuses", [])),
            )
            for pod in self.items("pods", selector)
        }

    def wait_for_status(self, kind, name, **wanted):
        def matching():
            status = self.status(kind, name)
            return status if wanted.items() <= status.items() else None

        return until(matching, f"{kind} {name} to have {wanted}")

    def install_crds(self):
        self.apply_crds("-", helio("crds").stdout)

    def apply_crds(self, source, text=""):
        self("apply", "--server-side", "--force-conflicts", "-f", source, stdin=text)
        # It fails at once for a CRD that has no conditions yet.
        wait = ["wait", "crd", "--all", "--for", "condition=Established", "--timeout", "120s"]
        until(lambda: self.attempt(*wait).returncode == 0, "the CRDs")

    def in_new_namespace(self):
        inside = Kubectl(self.kubeconfig, f"test-{secrets.token_hex(4)}", self.prefix)
        self("create", "namespace", inside.namespace)
        until(lambda: inside.names("serviceaccount"), "the namespace's service account")
        return inside
