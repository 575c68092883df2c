"""Incremental upgrades, with Traefik as the Gateway's controller and its proxy."""

import json

import pytest

from harness.background import Background
from harness.manifests import greeter
from harness.programs import TRAEFIK, path_in
from harness.ray import ask_dashboard
from harness.waiting import until

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("_traefik")]

GATEWAY_API = "gateway.networking.k8s.io/v1"
TRAEFIK_ADDRESS, HOST = "127.0.0.1:80", "chat.example.test"
OWN_GATEWAY = {"gatewayClassName": "traefik"}


@pytest.fixture
def _traefik(kubectl, home, tmp_path):
    kubectl.apply_crds(path_in("GATEWAY_CRDS"))
    spec = {"controllerName": "traefik.io/gateway-controller"}
    kubectl.apply(
        {"apiVersion": GATEWAY_API, "kind": "GatewayClass", "metadata": {"name": "traefik"}, "spec": spec}
    )
    flags = [
        f"--entrypoints.web.address={TRAEFIK_ADDRESS}",
        "--providers.kubernetesgateway",
        "--global.checknewversion=false",
    ]
    traefik = Background([*kubectl.prefix, TRAEFIK, *flags], tmp_path, "traefik")
    yield
    traefik.close()
    kubectl("delete", "rayservices", "--all", "--wait=false")
    for namespace in (kubectl, home):
        namespace("delete", "httproutes,gateways", "--all")


def share_gateway(home, routes_from="All"):
    listener = {
        "name": "web",
        "protocol": "HTTP",
        "port": 80,
        "allowedRoutes": {"namespaces": {"from": routes_from}},
    }
    spec = {"gatewayClassName": "traefik", "listeners": [listener]}
    home.apply({"apiVersion": GATEWAY_API, "kind": "Gateway", "metadata": {"name": "shared"}, "spec": spec})


def shared_gateway(home):
    """In a namespace that the operator does not watch."""
    return {
        "gatewayRef": {
            "name": "shared",
            "namespace": home.namespace,
            "sectionName": "web",
            "hostnames": [HOST],
        }
    }


@pytest.fixture
def gateway(request, home):
    if request.param == "gatewayClassName":
        return OWN_GATEWAY
    share_gateway(home)
    return shared_gateway(home)


def serving(kubectl, which):
    return kubectl.status("rayservice", "s").get(f"{which}ServiceStatus", {})


def applications_on(kubectl, cluster):
    """The arguments of each, as Ray has them."""
    (head,) = kubectl.names("pods", f"ray.io/cluster={cluster}")
    applications = ask_dashboard(kubectl, head, "/api/serve/applications/")["applications"]
    return {name: one["deployed_app_config"]["args"] for name, one in applications.items()}


def incremental(greeting, release, gateway=OWN_GATEWAY):
    steps = {"maxSurgePercent": 50, "stepSizePercent": 25, "intervalSeconds": 2, **gateway}
    strategy = {"type": "NewClusterWithIncrementalUpgrade", "clusterUpgradeOptions": steps}
    idle_workers = [{"groupName": "workers", "maxReplicas": 0}]
    service = greeter(
        "s", greeting, release, idle_workers, upgradeStrategy=strategy, rayClusterDeletionDelaySeconds=3
    )
    service["spec"]["rayClusterConfig"]["enableInTreeAutoscaling"] = True
    return service


@pytest.mark.parametrize("gateway", ["gatewayClassName", "gatewayRef"], indirect=True)
def test_an_incremental_upgrade_rolls_back_and_goes_on_to_a_third_release(
    kubectl, start_operator, start_callers, gateway
):
    operator = start_operator()
    kubectl.apply(incremental("A", "1", gateway))
    kubectl.wait_until_ready("s", "rayservice")
    first = serving(kubectl, "active")["rayClusterName"]
    callers = start_callers(address=TRAEFIK_ADDRESS, host=HOST)

    kubectl.apply(incremental("B", "2", gateway))
    until(lambda: serving(kubectl, "pending").get("rayClusterName"), "the upgrade")
    # As in an upgrade that KubeRay began, only Ray knows what the old cluster runs.
    kubectl("annotate", "raycluster", first, "heliostat.dev/serve-config-")
    until(lambda: serving(kubectl, "active")["targetCapacity"] == 50, "half of the upgrade")
    callers.expect("B")

    kubectl.apply(incremental("C", "3", gateway))
    kubectl.wait_for_condition("s", "RollbackInProgress", "rayservice", status="True")
    operator.kill()
    start_operator()
    until(lambda: not kubectl.condition("s", "RollbackInProgress", "rayservice"), "the rollback")
    assert applications_on(kubectl, first) == {"greeter": {"greeting": "A"}}

    until(lambda: first not in kubectl.names("rayclusters"), "the upgrade to the third")
    callers.expect("C")
    callers.expect_more()
    assert callers.failures() == []
    (backend,) = kubectl.get("httproute", "s-httproute")["spec"]["rules"][0]["backendRefs"]
    assert (backend["name"], backend["weight"]) == (
        serving(kubectl, "active")["rayClusterName"] + "-serve-svc",
        100,
    )
    # The API server fills in nothing that the operator would take for an edit.
    (only,) = kubectl.get("gateways", "--all-namespaces")["items"]
    assert only["metadata"]["generation"] == 1
    assert (only["metadata"]["namespace"] == kubectl.namespace) == (gateway == OWN_GATEWAY)
    assert not [one for one in kubectl.items("events") if one["reason"] == "UpdatedGateway"]


def with_an_application_that_never_starts(service):
    config = json.loads(service["spec"]["serveConfigV2"])
    stuck = {**config["applications"][0], "name": "stuck", "route_prefix": "/stuck"}
    stuck["deployments"] = [{"name": "Greeter", "ray_actor_options": {"resources": {"absent": 1}}}]
    config["applications"].append(stuck)
    service["spec"]["serveConfigV2"] = json.dumps(config)
    return service


def test_a_rollback_ends_though_the_old_clusters_last_edit_never_deployed(kubectl, start_operator):
    start_operator()
    kubectl.apply(incremental("A", "1"))
    kubectl.wait_until_ready("s", "rayservice")
    first = serving(kubectl, "active")["rayClusterName"]

    def is_stuck():
        application = serving(kubectl, "active").get("applicationStatuses", {}).get("stuck", {})
        return application.get("status") == "DEPLOYING" and application.get("serveDeploymentStatuses")

    kubectl.apply(with_an_application_that_never_starts(incremental("A", "1")))
    until(is_stuck, "the application to wait for its resource")
    kubectl.apply(incremental("B", "2"))
    until(lambda: serving(kubectl, "active")["targetCapacity"] == 50, "half of the upgrade")

    kubectl.apply(incremental("C", "3"))
    kubectl.wait_for_condition("s", "RollbackInProgress", "rayservice", status="True")
    until(lambda: not kubectl.condition("s", "RollbackInProgress", "rayservice"), "the rollback")
    assert serving(kubectl, "active")["rayClusterName"] == first
    assert is_stuck()
    assert applications_on(kubectl, first) == {"greeter": {"greeting": "A"}, "stuck": {"greeting": "A"}}


def test_a_gateway_that_is_missing_or_refuses_the_route_is_named(kubectl, home, start_operator):
    start_operator()
    kubectl.apply(incremental("A", "1", shared_gateway(home)))
    assert f"{home.namespace}/shared does not exist" in kubectl.wait_for_event("FailedToGetGateway")
    kubectl.wait_for_condition("s", "Ready", "rayservice", reason="NoGateway")
    share_gateway(home, routes_from="Same")
    assert "does not accept" in kubectl.wait_for_event("RouteNotAccepted")
    share_gateway(home)
    kubectl.wait_until_ready("s", "rayservice")
    kubectl("delete", "rayservice", "s")
    assert home.names("gateways") == {"shared"}
