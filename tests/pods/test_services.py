import pytest

from harness.manifests import greeter, with_options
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
