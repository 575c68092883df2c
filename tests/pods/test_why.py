"""helio why, on real failures, under either operator."""

import json

import pytest

from harness.manifests import cluster_spec, greeter, group, ray_cluster, ray_job, workers
from harness.ray import HEAD, in_head
from harness.waiting import until

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("_either_operator")]


def diagnosis(user, name, reason):
    """Its cause and next step, once it has that reason."""
    found = until(lambda: (one := user.why(name))["reason"] == reason and one, reason)
    screen = user("why", name)
    print(screen)
    assert len(screen.splitlines()) <= 32
    return f"{found['cause']} {found['nextStep']}"


def test_a_gpu_that_no_node_has(kubectl, user):
    head = group(container={"resources": {"limits": {"nvidia.com/gpu": "512"}}})
    kubectl.apply(ray_job("j", "true", cluster_spec(head=head)))
    assert "Add a node with free nvidia.com/gpu" in diagnosis(user, "j", "Unschedulable")


def test_a_wrong_image(kubectl, user):
    kubectl.apply(ray_cluster("c", cluster_spec(head=group(container={"image": "127.0.0.1:1/ray:typo"}))))
    assert "ray:typo" in diagnosis(user, "c", "ImagePullFailed")


def test_a_head_that_runs_out_of_memory(kubectl, user):
    head = group(container={"resources": {"limits": {"cpu": "1", "memory": "48Mi"}}})
    kubectl.apply(ray_cluster("c", cluster_spec(workers(1), head=head)))
    assert "Raise the memory limit of the head" in diagnosis(user, "c", "OutOfMemory")


def test_a_bad_runtime_environment(kubectl, user):
    environment = json.dumps({"working_dir": "https://127.0.0.1:1/absent.zip"})
    kubectl.apply(ray_job("j", "true", runtimeEnvYAML=environment, submissionMode="HTTPMode"))
    assert "Connection refused" in diagnosis(user, "j", "BadRuntimeEnv")


def test_an_application_that_cannot_be_imported(kubectl, user):
    kubectl.apply(json.loads(json.dumps(greeter("s", "Hello")).replace("greeter:app", "greter:app")))
    assert "No module named 'greter'" in diagnosis(user, "s", "ServeImportFailed")


def test_work_that_no_node_can_take_and_then_a_head_that_is_silent(kubectl, user):
    kubectl.apply(ray_cluster("c", cluster_spec()))
    kubectl.wait_for_status("raycluster", "c", state="ready")
    assert diagnosis(user, "c", "Ready").startswith("The head and all workers are ready")
    in_head(kubectl, "ray.util.placement_group([{'GPU': 8}], name='big', lifetime='detached')")
    assert "'GPU': 8" in diagnosis(user, "c", "UnmetDemand")
    (head,) = kubectl.names("pods", HEAD)
    kubectl("exec", head, "--", "pkill", "-STOP", "-f", "dashboard/dashboard.py")
    assert "the dashboard did not answer within 5s" in user.why("c")["cause"]
