"""What a service's author sets, followed through to the requests."""

import json
import subprocess

import pytest

from harness.manifests import greeter
from harness.redis import USE_REDIS, count_keys, start_redis
from harness.waiting import until

pytestmark = pytest.mark.long
ONE_WORKER = [{"groupName": "workers", "replicas": 1}]


def configured(service, **options):
    config = json.loads(service["spec"]["serveConfigV2"])
    service["spec"]["serveConfigV2"] = json.dumps({**config, **options})
    return service


def await_greeting(kubectl, greeting, port=8000):
    url = f"s-serve-svc.{kubectl.namespace}.svc.cluster.local:{port}"
    command = [*kubectl.prefix, "curl", "--noproxy", "*", "-s", "-m", "5", url]
    until(lambda: greeting in subprocess.run(command, capture_output=True, text=True).stdout, greeting)


def active_cluster(kubectl):
    return kubectl.status("rayservice", "s")["activeServiceStatus"]["rayClusterName"]


def test_the_port_and_the_place_of_the_proxies_are_followed_also_when_they_change(kubectl, install_operator):
    install_operator()
    service = greeter("s", "Hello", worker_groups=ONE_WORKER, rayClusterDeletionDelaySeconds=0)
    head = service["spec"]["rayClusterConfig"]["headGroupSpec"]
    head["rayStartParams"] = {"num-cpus": "0"}
    ports = [{"name": "gcs-server", "containerPort": 6379}, {"name": "dashboard", "containerPort": 8265}]
    head["template"]["spec"]["containers"][0]["ports"] = ports
    kubectl.apply(configured(service, http_options={"port": 9000}))
    kubectl.wait_for_status("rayservice", "s", numServeEndpoints=2)
    await_greeting(kubectl, "Hello", 9000)
    first = active_cluster(kubectl)

    kubectl.apply(configured(service, http_options={"port": 9001}, proxy_location="HeadOnly"))
    await_greeting(kubectl, "Hello", 9001)
    until(lambda: first not in kubectl.names("rayclusters"), "the first cluster to go")
    kubectl.wait_until_ready(active_cluster(kubectl))
    assert kubectl.status("rayservice", "s")["numServeEndpoints"] == 1


def test_an_application_that_cannot_be_imported_leaves_the_others_served(kubectl, install_operator):
    install_operator()
    service = greeter("s", "Hello")
    broken = {"name": "broken", "import_path": "absent:app", "route_prefix": "/broken"}
    (working,) = json.loads(service["spec"]["serveConfigV2"])["applications"]
    kubectl.apply(configured(service, applications=[working, broken]))
    ready = kubectl.wait_for_condition("s", "Ready", "rayservice", status="True")
    assert "application broken is DEPLOY_FAILED" in ready["message"]
    await_greeting(kubectl, "Hello")


def test_a_queue_preempts_a_service_and_admits_it_elsewhere(kubectl, install_operator):
    install_operator()
    kubectl.apply(greeter("s", "Hello"))
    kubectl.wait_until_ready("s", "rayservice")
    kubectl.patch("rayservice", "s", {"spec": {"rayClusterConfig": {"suspend": True}}})
    kubectl.wait_for_condition("s", "Ready", "rayservice", reason="Suspended")
    until(lambda: not kubectl.names("pods"), "the Pods to go")
    place = {"nodeSelector": {"kubernetes.io/os": "linux"}}
    admitted = {"suspend": False, "headGroupSpec": {"template": {"spec": place}}}
    kubectl.patch("rayservice", "s", {"spec": {"rayClusterConfig": admitted}})
    await_greeting(kubectl, "Hello")
    assert [pod["spec"]["nodeSelector"] for pod in kubectl.items("pods")] == [place["nodeSelector"]]


def test_an_upgrade_leaves_pinned_keys_to_the_cluster_that_serves(kubectl, install_operator):
    install_operator()
    start_redis(kubectl)

    def release(greeting, number):
        service = greeter("s", greeting, number, rayClusterDeletionDelaySeconds=0)
        options = {**USE_REDIS, "externalStorageNamespace": "pinned"}
        service["spec"]["rayClusterConfig"]["gcsFaultToleranceOptions"] = options
        kubectl.apply(service)

    release("Hello", "1")
    kubectl.wait_until_ready("s", "rayservice")
    first = active_cluster(kubectl)
    release("Hej", "2")
    until(lambda: first not in kubectl.names("rayclusters"), "the first cluster to go")
    assert "RAYpinned@" in kubectl.wait_for_event("KeptRedisKeys")
    await_greeting(kubectl, "Hej")
    assert count_keys(kubectl) > 0
    kubectl("delete", "rayservice", "s")
    assert count_keys(kubectl) == 0
