"""Pods on an API server that has no kubelet."""

from harness.waiting import until


def wait_for_pods(kubectl, count, selector=""):
    return until(
        lambda: (names := kubectl.names("pods", selector)) and len(names) == count and names, f"{count} Pods"
    )


def status_in(phase, **fields):
    return {"phase": phase, "conditions": [{"type": "Ready", "status": str(phase == "Running")}], **fields}


def act_as_kubelet(kubectl, name, phase="Running", **fields):
    kubectl.patch("pod", name, {"status": status_in(phase, **fields)}, "--subresource", "status")
