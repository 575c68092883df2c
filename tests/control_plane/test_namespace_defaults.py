"""A namespace's defaults, and the examples of enforcing them."""

import json

import yaml

from harness.manifests import cluster_spec, greeter, ray_cluster, ray_cluster_pool, ray_job, workers
from harness.pods import wait_for_pods
from harness.programs import ROOT
from harness.waiting import until

EXAMPLES = ROOT / "examples/team"


def set_defaults(kubectl, **changes):
    defaults = yaml.safe_load((EXAMPLES / "defaults.yaml").read_text())
    defaults["data"].update({key.replace("_", "-"): value for key, value in changes.items()})
    kubectl.apply(defaults)


def imageless(replicas=1):
    spec = cluster_spec(workers(replicas))
    for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"]):
        del group["template"]["spec"]["containers"][0]["image"]
    return spec


def images(kubectl, selector=""):
    return {pod["spec"]["containers"][0]["image"] for pod in kubectl.items("pods", selector)}


def test_they_apply_once_and_leave_the_spec_alone(kubectl, start_operator, user):
    kubectl.enforce_restricted()
    set_defaults(kubectl, image="first:1")
    start_operator()
    cluster = ray_cluster("c", imageless(), update_strategy="RollingUpdate", replace_head="true")
    preview = user.attempt("diff", "-f", user.write("c.json", cluster)).stdout
    assert "The namespace's default for image applies: first:1" in preview
    kubectl.apply(cluster)
    pods = wait_for_pods(kubectl, 2)
    for pod in kubectl.items("pods"):
        assert pod["spec"]["imagePullSecrets"] == [{"name": "registry"}]
        assert {"name": "RAY_AUTH_MODE", "value": "token"} in pod["spec"]["containers"][0]["env"]
    assert kubectl.get("raycluster/c")["metadata"]["generation"] == 1
    assert kubectl.wait_for_condition("c", "Idle")["status"] == "Unknown"
    assert ["image", "first:1"] in user.why("c")["details"]["Defaults of the namespace"]

    set_defaults(kubectl, image="second:2")
    kubectl.apply({**cluster, "spec": imageless(2)})
    assert wait_for_pods(kubectl, 3) > pods
    assert images(kubectl) == {"first:1"}
    kubectl.apply(ray_cluster("own", cluster_spec()))
    kubectl.apply(greeter("s", "Hello") | {"spec": {"rayClusterConfig": imageless(0)}})
    kubectl.apply(ray_cluster_pool("pool", 1, imageless(0)))
    user("create", "cluster", "made", "--worker-replicas=0")
    wait_for_pods(kubectl, 7)
    assert images(kubectl, "ray.io/cluster=own") == {"rayproject/ray:2.61.0"}
    assert images(kubectl, "ray.io/cluster notin (c, own)") == {"second:2"}
    assert not [one for one in kubectl.items("events") if "unknown field" in one["message"]]


def test_a_job_gets_its_deadline_and_its_clean_up(kubectl, start_operator, user):
    set_defaults(kubectl, longest_run="2s", clean_up_after="0")
    start_operator()
    kubectl.apply(ray_job("j", "true"))
    kubectl.wait_for_status("rayjob", "j", reason="DeadlineExceeded")
    until(lambda: not kubectl.names("rayclusters"), "the cluster to go")
    assert "edited" not in user.why("j")["cause"]


def test_a_job_waits_in_the_default_queue(kubectl, start_operator, user):
    set_defaults(kubectl, queue="research")
    start_operator()
    kubectl.apply(ray_job("j", "true"))
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Suspended")
    assert user.why("j")["cause"] == "It is waiting in Kueue's queue research"
    assert kubectl.get("rayjob/j")["spec"]["ttlSecondsAfterFinished"] == 600
    assert not kubectl.names("rayclusters")

    kubectl.apply(ray_cluster("queued", cluster_spec()))
    kubectl.apply(ray_cluster("paused", cluster_spec(suspend=True)))
    kubectl.apply(ray_cluster("autoscaled", cluster_spec(enableInTreeAutoscaling=True)))
    taken = {}
    for name in ("queued", "paused", "autoscaled"):
        kubectl.wait_for_condition(name, "Ready")
        recorded = json.loads(
            kubectl.get(f"raycluster/{name}")["metadata"]["annotations"]["heliostat.dev/defaults"]
        )
        taken[name] = recorded.keys() & {"queue", "idle-timeout"}
    assert taken == {"queued": {"queue"}, "paused": {"idle-timeout"}, "autoscaled": {"idle-timeout"}}


def test_why_lists_a_pool_that_is_refused(kubectl, start_operator, user):
    start_operator()
    kubectl.apply(ray_cluster_pool("pool", 1, cluster_spec(workers(1, "a_b"))))
    until(lambda: "rayclusterpool/pool" in user("why"), "the pool to be listed")


def test_nothing_starts_while_they_have_a_mistake(kubectl, start_operator, user):
    set_defaults(kubectl, token_auht="true")
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec()))
    assert "did you mean token-auth?" in kubectl.wait_for_event("InvalidDefaults")
    stuck = json.loads(user("why", "-A", "-o", "json"))["items"]
    assert [one["reason"] for one in stuck if one["namespace"] == kubectl.namespace] == ["InvalidDefaults"]
    assert "raycluster/c   InvalidDefaults" in user("why")
    assert not kubectl.names("pods")
    set_defaults(kubectl)
    wait_for_pods(kubectl, 1)


def test_the_quota_of_the_example_limits_gpus(kubectl, start_operator):
    kubectl("apply", "-f", EXAMPLES / "quota.yaml")
    until(lambda: kubectl.status("quota", "gpus").get("used"), "the quota to be counted")
    start_operator()
    container = {"resources": {"limits": {"nvidia.com/gpu": 8}}}
    kubectl.apply(ray_cluster("c", cluster_spec(workers(3, container=container))))
    kubectl.wait_for_condition("c", "Ready", reason="QuotaExceeded")
    assert len(kubectl.names("pods", "ray.io/node-type=worker")) == 2


def test_the_policy_of_the_example_refuses_a_longer_run(kubectl):
    kubectl("label", "namespace", kubectl.namespace, "team=research")
    kubectl("apply", "-f", EXAMPLES / "policy.yaml")

    def attempt(**fields):
        job = json.dumps(ray_job("j", "true", **fields))
        return kubectl.attempt("create", "--dry-run=server", "-f", "-", stdin=job)

    until(lambda: "at most a day" in attempt(activeDeadlineSeconds=86401).stderr, "the policy")
    assert attempt(activeDeadlineSeconds=86400).returncode == attempt().returncode == 0
