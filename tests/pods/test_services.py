import json

import pytest

from harness.manifests import greeter, with_options
from harness.programs import path_in
from harness.ray import ask_dashboard
from harness.waiting import until


def serving(kubectl, which):
    return kubectl.status("rayservice", "s").get(f"{which}ServiceStatus", {})


def upgrade_stage(kubectl):
    """Changes at each step of an upgrade."""
    items = kubectl.get("rayservices,rayclusters,pods,services")["items"]

    def stage(item):
        metadata, status = item["metadata"], item.get("status", {})
        pending = status.get("pendingServiceStatus", {})
        return (
            metadata["name"],
            sorted(metadata.get("annotations", {})),
            metadata.get("labels", {}).get("ray.io/serve"),
            item["spec"].get("selector"),
            pending.get("rayClusterName"),
            [one["status"] for one in pending.get("applicationStatuses", {}).values()],
        )

    return [stage(item) for item in items]


@pytest.mark.long
@pytest.mark.usefixtures("either_crds")
def test_an_upgrade_loses_no_request_though_the_operator_is_killed_at_each_stage(
    kubectl, start_operator, start_callers
):
    operator = start_operator()
    kubectl.apply(greeter("s", "Hello", rayClusterDeletionDelaySeconds=3))
    kubectl.wait_until_ready("s", "rayservice")
    old, callers = serving(kubectl, "active")["rayClusterName"], start_callers()
    callers.expect("Hello")

    # At one request a second, the operator is caught between writes that otherwise follow at once.
    operator.kill()
    slow = ["--qps=1", "--burst=1"]
    kubectl.apply(greeter("s", "Hej", release="2", rayClusterDeletionDelaySeconds=3))
    operator, stages = start_operator(*slow), [upgrade_stage(kubectl)]

    def kill_at_each_stage_until_done():
        nonlocal operator
        if (stage := upgrade_stage(kubectl)) != stages[-1]:
            stages.append(stage)
            operator.kill()
            operator = start_operator(*slow)
        return not any(name.startswith(old) for name, *_ in stage)

    until(kill_at_each_stage_until_done, "the old cluster to go", seconds=600)
    callers.expect("Hej")
    callers.expect_more()
    assert callers.failures() == []
    assert len(stages) >= 8
    print(len(stages) - 1, "kills;", len(callers.stdout.splitlines()), "requests")


@pytest.mark.long
@pytest.mark.parametrize("flags", [[], ["--use-kubernetes-proxy"]], ids=["direct", "proxied"])
def test_edits_apply_in_place_and_a_hopeless_upgrade_is_given_up(
    kubectl, install_operator, start_callers, flags
):
    install_operator(*flags)
    kubectl.apply(greeter("s", "Hello"))
    kubectl.wait_until_ready("s", "rayservice")
    lives, callers = kubectl.pod_lives(), start_callers()

    kubectl.patch("rayservice", "s", {"spec": {"serveConfigV2": "applications: [{name: greeter}]"}})
    assert "import_path" in kubectl.wait_for_condition("s", "ServeConfigRefused", "rayservice")["message"]
    kubectl.apply(greeter("s", "Hej"))
    callers.expect("Hej")

    hopeless = greeter("s", "Hola", rayClusterDeletionDelaySeconds=0)
    hopeless["spec"]["rayClusterConfig"]["headGroupSpec"]["template"]["spec"]["nodeSelector"] = {
        "no": "such-node"
    }
    kubectl.apply(with_options(hopeless, upgrade_deadline="15s"))
    assert "Unschedulable" in kubectl.wait_for_condition("s", "UpgradeFailed", "rayservice")["message"]
    until(lambda: kubectl.pod_lives() == lives, "only the old cluster to be left")
    callers.expect_more()
    assert callers.failures() == []
    assert "Hola" not in callers.stdout


def act_as_gateway_controller(kubectl):
    for item in kubectl.items("gateways,httproutes"):
        common = {
            "status": "True",
            "reason": "Test",
            "message": "",
            "lastTransitionTime": "2030-01-01T00:00:00Z",
        }
        common["observedGeneration"] = item["metadata"]["generation"]
        status = {
            "conditions": [{"type": one, **common} for one in ("Accepted", "Programmed", "ResolvedRefs")]
        }
        if item["kind"] == "HTTPRoute":
            status = {
                "parents": [{"controllerName": "a.test/b", "parentRef": {"name": "s-gateway"}, **status}]
            }
        if item.get("status") != status:
            kubectl.patch(
                item["kind"], item["metadata"]["name"], {"status": status}, "--subresource", "status"
            )


def route_until(kubectl, condition, what):
    until(lambda: condition() or act_as_gateway_controller(kubectl), what, seconds=600)


def applications_on(kubectl, cluster):
    """The arguments of each, as Ray has them."""
    (head,) = kubectl.names("pods", f"ray.io/cluster={cluster}")
    applications = ask_dashboard(kubectl, head, "/api/serve/applications/")["applications"]
    return {name: one["deployed_app_config"]["args"] for name, one in applications.items()}


def incremental(greeting, release):
    steps = {"maxSurgePercent": 50, "stepSizePercent": 25, "intervalSeconds": 2, "gatewayClassName": "test"}
    strategy = {"type": "NewClusterWithIncrementalUpgrade", "clusterUpgradeOptions": steps}
    idle_workers = [{"groupName": "workers", "maxReplicas": 0}]
    service = greeter(
        "s", greeting, release, idle_workers, upgradeStrategy=strategy, rayClusterDeletionDelaySeconds=3
    )
    service["spec"]["rayClusterConfig"]["enableInTreeAutoscaling"] = True
    return service


@pytest.mark.long
def test_an_incremental_upgrade_rolls_back_and_goes_on_to_a_third_release(
    kubectl, start_operator, start_callers
):
    kubectl.apply_crds(path_in("GATEWAY_CRDS"))
    operator = start_operator()
    kubectl.apply(incremental("A", "1"))
    kubectl.wait_until_ready("s", "rayservice")
    first = serving(kubectl, "active")["rayClusterName"]
    start_callers(f"{first}-serve-svc").kill()
    callers = start_callers("s-httproute")

    kubectl.apply(incremental("B", "2"))
    until(lambda: serving(kubectl, "pending").get("rayClusterName"), "the upgrade")
    # As in an upgrade that KubeRay began, only Ray knows what the old cluster runs.
    kubectl("annotate", "raycluster", first, "heliostat.dev/serve-config-")
    route_until(kubectl, lambda: serving(kubectl, "active")["targetCapacity"] == 50, "half of the upgrade")
    callers.expect("B")

    kubectl.apply(incremental("C", "3"))
    kubectl.wait_for_condition("s", "RollbackInProgress", "rayservice", status="True")
    operator.kill()
    start_operator()
    route_until(
        kubectl, lambda: not kubectl.condition("s", "RollbackInProgress", "rayservice"), "the rollback"
    )
    assert applications_on(kubectl, first) == {"greeter": {"greeting": "A"}}

    route_until(kubectl, lambda: first not in kubectl.names("rayclusters"), "the upgrade to the third")
    callers.expect("C")
    callers.expect_more()
    assert callers.failures() == []
    (backend,) = kubectl.get("httproute", "s-httproute")["spec"]["rules"][0]["backendRefs"]
    assert (backend["name"], backend["weight"]) == (
        serving(kubectl, "active")["rayClusterName"] + "-serve-svc",
        100,
    )
    # The API server fills in nothing that the operator would take for an edit.
    assert kubectl.get("gateway", "s-gateway")["metadata"]["generation"] == 1
    assert not [one for one in kubectl.items("events") if one["reason"] == "UpdatedGateway"]


def with_an_application_that_never_starts(service):
    config = json.loads(service["spec"]["serveConfigV2"])
    stuck = {**config["applications"][0], "name": "stuck", "route_prefix": "/stuck"}
    stuck["deployments"] = [{"name": "Greeter", "ray_actor_options": {"resources": {"absent": 1}}}]
    config["applications"].append(stuck)
    service["spec"]["serveConfigV2"] = json.dumps(config)
    return service


@pytest.mark.long
def test_a_rollback_ends_though_the_old_clusters_last_edit_never_deployed(kubectl, start_operator):
    kubectl.apply_crds(path_in("GATEWAY_CRDS"))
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
    route_until(kubectl, lambda: serving(kubectl, "active")["targetCapacity"] == 50, "half of the upgrade")

    kubectl.apply(incremental("C", "3"))
    kubectl.wait_for_condition("s", "RollbackInProgress", "rayservice", status="True")
    route_until(
        kubectl, lambda: not kubectl.condition("s", "RollbackInProgress", "rayservice"), "the rollback"
    )
    assert serving(kubectl, "active")["rayClusterName"] == first
    assert is_stuck()
    assert applications_on(kubectl, first) == {"greeter": {"greeting": "A"}, "stuck": {"greeting": "A"}}
