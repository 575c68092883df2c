"""What a cluster owns besides Pods follows its spec, and is repaired."""

import pytest

from harness.manifests import cluster_spec, group, ray_cluster
from harness.pods import wait_for_pods
from harness.waiting import until

KINDS = "services,ingresses,roles,rolebindings"


def owned(kubectl):
    """Without what differs between two objects that were made alike."""
    found = {}
    for item in kubectl.items(KINDS):
        metadata = item.pop("metadata")
        found[item["kind"], metadata["name"]] = (item, metadata.get("labels"), metadata.get("annotations"))
    return found


def everything(**head):
    head = {"enableIngress": True, **head}
    return ray_cluster("c", cluster_spec(head=group(**head), enableInTreeAutoscaling=True))


def test_edits_and_deletions_are_undone_and_others_additions_kept(kubectl, start_operator):
    start_operator()
    kubectl.apply(everything())
    wait_for_pods(kubectl, 1)
    fresh = until(lambda: len(found := owned(kubectl)) == 4 and found, "the objects")

    kubectl.patch("service", "c-head-svc", {"spec": {"selector": {"a": "b"}, "ports": [{"port": 1}]}})
    kubectl.set("ingress", "c-head-ingress", "/spec/rules/0/host", "elsewhere.test")
    kubectl.patch("role", "c", {"metadata": {"labels": None}, "rules": []})
    kubectl.set("rolebinding", "c", "/subjects/0/name", "other")
    until(lambda: owned(kubectl) == fresh, "the edits to be undone")

    kubectl("delete", KINDS, "--all")
    until(lambda: owned(kubectl) == fresh, "the objects to return")

    kubectl.patch(
        "service",
        "c-head-svc",
        {"metadata": {"annotations": {"cloud": "mine"}}, "spec": {"ports": [{"port": 1}]}},
    )
    until(lambda: len(kubectl.get("service", "c-head-svc")["spec"]["ports"]) > 1, "the repair")
    assert kubectl.get("service", "c-head-svc")["metadata"]["annotations"] == {"cloud": "mine"}


def test_they_follow_the_spec_there_and_back_and_then_nothing_is_written(kubectl, start_operator):
    operator = start_operator("--enable-leader-election=false")
    kubectl.apply(everything())
    pods = wait_for_pods(kubectl, 1)

    service = {
        "metadata": {"annotations": {"team": "a"}},
        "spec": {"type": "NodePort", "externalTrafficPolicy": "Local"},
    }
    options = {"host": "ray.test", "tls": [{"secretName": "tls"}]}
    kubectl.apply(everything(headService=service, ingressOptions=options))
    until(
        lambda: [one for one in kubectl.items("services") if one["spec"]["type"] == "NodePort"], "a NodePort"
    )
    until(lambda: kubectl.get("ingress", "c-head-ingress")["spec"].get("tls"), "TLS")
    until(
        lambda: int(kubectl.status("raycluster", "c")["endpoints"]["dashboard"]) >= 30000,
        "the node port in the status",
    )

    operator.kill()
    before = {item["metadata"]["resourceVersion"] for item in kubectl.items(f"{KINDS},pods,rayclusters")}
    operator = start_operator("--enable-leader-election=false", "--metrics-addr=127.0.0.1:0")
    until(lambda: 'result="success"' in operator.fetch("metrics", "/metrics"), "a pass")
    assert 'method="PATCH"' not in operator.fetch("metrics", "/metrics")
    assert {
        item["metadata"]["resourceVersion"] for item in kubectl.items(f"{KINDS},pods,rayclusters")
    } == before

    kubectl.apply(everything(enableIngress=False))
    until(lambda: not kubectl.names("ingresses"), "the Ingress to go")
    reverted = kubectl.get("service", "c-head-svc")
    assert (reverted["spec"]["type"], reverted["metadata"].get("annotations")) == ("ClusterIP", None)
    assert kubectl.names("pods") == pods


@pytest.fixture
def openshift(kubectl):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": "route.openshift.io",
        "scope": "Namespaced",
        "names": {"kind": "Route", "plural": "routes"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    name = "routes.route.openshift.io"
    kubectl.apply(
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": name},
            "spec": spec,
        }
    )
    until(lambda: kubectl.attempt("get", "--raw", "/apis/route.openshift.io/v1").returncode == 0, "Routes")
    yield
    kubectl("delete", "crd", name)


@pytest.mark.usefixtures("openshift")
def test_on_openshift_the_dashboard_gets_a_route_unless_told_otherwise(kubectl, start_operator):
    operator = start_operator("--enable-leader-election=false")
    kubectl.apply(everything())
    (route,) = until(lambda: kubectl.items("routes"), "the Route")
    assert (route["metadata"]["name"], route["spec"]["to"]["name"]) == ("c-head-route", "c-head-svc")
    assert not kubectl.names("ingresses")

    operator.kill()
    start_operator("--enable-leader-election=false", variables=["USE_INGRESS_ON_OPENSHIFT=true"])
    until(lambda: kubectl.names("ingresses"), "the Ingress")
