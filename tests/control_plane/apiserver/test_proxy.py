"""v2. What passes through to a Service needs Pods, and is tested with them."""

import functools
import json

import pytest
import yaml

from harness import manifests
from harness.background import Background
from harness.waiting import until

RAY = "/apis/ray.io/v1/namespaces/NS"
EFA = "vpc.amazonaws.com/efa"
TOLERATION = {"key": "gpu", "operator": "Exists", "effect": "NoSchedule"}


def templated_spec(name="gpu"):
    def group(container, **fields):
        made = manifests.group({"name": container}, computeTemplate=name, **fields)
        made["template"]["spec"]["containers"].append({"name": "logs", "image": "example.test/logs"})
        return made

    return manifests.cluster_spec(group("ray-worker", groupName="w"), head=group("ray-head"))


@pytest.mark.parametrize(
    ("kind", "steps", "fields"),
    [
        ("RayCluster", [], {}),
        ("RayJob", ["rayClusterSpec"], {"entrypoint": "true"}),
        ("RayService", ["rayClusterConfig"], {}),
        ("RayCronJob", ["jobTemplate", "rayClusterSpec"], {"schedule": "@daily"}),
    ],
)
def test_templates_are_expanded_and_a_second_time_changes_nothing(api, kind, steps, fields):
    def cluster_in(stored):
        return functools.reduce(dict.get, steps, stored["spec"])

    api.add_template("gpu", cpu=2, gpu=1, extendedResources={EFA: 4}, tolerations=[TOLERATION])
    spec = functools.reduce(lambda inner, step: {step: inner}, reversed(steps), templated_spec())
    text = yaml.safe_dump(manifests.ray_object(kind, "one", {**spec, **fields}))
    path = f"{RAY}/{kind.lower()}s"
    created = api("POST", f"{path}?fieldValidation=Strict", text, headers=["Content-Type: application/yaml"])
    for group in cluster_in(created)["headGroupSpec"], *cluster_in(created)["workerGroupSpecs"]:
        pod, size = group["template"], {"cpu": "2", "memory": "4Gi"}
        limits = [one["resources"]["limits"] for one in pod["spec"]["containers"]]
        assert limits == [{**size, "nvidia.com/gpu": "1", EFA: "4"}, size]
        assert pod["spec"]["tolerations"] == [TOLERATION]
        assert pod["metadata"]["annotations"] == {"ray.io/compute-template": "gpu"}
        group["computeTemplate"] = "gpu"
    assert api("PUT", f"{path}/one", created)["metadata"]["generation"] == 1


def test_a_body_that_cannot_be_expanded_is_refused_in_plain_text(api, kubectl):
    def attempt(body, content_type="application/json"):
        reply = api.attempt("POST", f"{RAY}/rayclusters", body, [f"Content-Type: {content_type}"])
        assert reply.headers["content-type"] == ["text/plain"]
        return reply.status, reply.text

    status, text = attempt(manifests.ray_cluster("c", templated_spec("absent")))
    assert (status, text.split(":")[0], "absent" in text) == (422, "spec.headGroupSpec.computeTemplate", True)
    assert attempt(manifests.ray_cluster("c", templated_spec("../secrets/a")))[0] == 422
    assert attempt(manifests.ray_cluster("c", templated_spec(3)))[0] == 422
    assert attempt(manifests.ray_cluster("c", templated_spec("small")), "text/plain")[0] == 400
    assert attempt("{")[0] == 400
    assert attempt(" " * (3 * 2**20 + 1))[0] == 413
    assert not kubectl.names("rayclusters")


def test_verbs_queries_and_errors_pass_through(api):
    api("POST", f"{RAY}/rayclusters", manifests.ray_cluster("c", manifests.cluster_spec()))
    change = {"metadata": {"labels": {"a": "b"}}}
    api("PATCH", f"{RAY}/rayclusters/c", change, ["Content-Type: application/merge-patch+json"])
    assert len(api("GET", f"{RAY}/rayclusters?labelSelector=a+in+(b%2Cc)")["items"]) == 1
    assert api("GET", f"{RAY}/rayclusters?labelSelector=a%21%3Db")["items"] == []
    api("DELETE", f"{RAY}/rayclusters/c", {"propagationPolicy": "Background"})
    assert api.attempt("GET", f"{RAY}/rayclusters/c").json["reason"] == "NotFound"


def test_a_watch_streams_and_ends_with_its_caller(api, kubectl, tmp_path):
    watch = Background(api.curl(f"{RAY}/rayclusters?watch=true", "-N"), tmp_path, "watch")
    try:
        for name in "first", "second":
            kubectl.apply(manifests.ray_cluster(name, manifests.cluster_spec()))
            watch.wait_for(f'"name":"{name}"')
        assert json.loads(watch.stdout.splitlines()[0])["type"] == "ADDED"
        assert "helio_apiserver_proxy_streams 1" in api.attempt("GET", "/metrics").text
    finally:
        watch.close()
    until(
        lambda: "helio_apiserver_proxy_streams 0" in api.attempt("GET", "/metrics").text, "the watch to end"
    )


def test_only_the_events_of_rays_objects_show(api, kubectl):
    for name, version in {"ours": "ray.io/v1", "theirs": "v1"}.items():
        subject = {"apiVersion": version, "namespace": kubectl.namespace, "name": name}
        kubectl.apply(
            {"apiVersion": "v1", "kind": "Event", "metadata": {"name": name}, "involvedObject": subject}
        )
    path = "/apis/events.k8s.io/v1/namespaces/NS/events"
    for query, names in {
        "": ["ours"],
        "?fieldSelector=&fieldSelector=": ["ours"],
        "?fieldSelector=regarding.name%3Dours": ["ours"],
        "?field%53elector=regarding.name%3Dtheirs": [],
        "?fieldSelector=regarding.apiVersion%3Dv1": [],
    }.items():
        assert [one["metadata"]["name"] for one in api("GET", path + query)["items"]] == names, query
    assert api.attempt("DELETE", path).status == 405


def test_even_an_administrator_reaches_nothing_else_however_the_path_is_spelt(server, kubectl, control_plane):
    kubectl("create", "secret", "generic", "hidden", "--from-literal=a=b")
    for name in "ray", "database":
        kubectl("create", "service", "clusterip", name, "--tcp=80")
    kubectl("label", "service", "ray", "app.kubernetes.io/name=kuberay")
    administrator = server.caller(control_plane.token)
    secrets, services = "api/v1/namespaces/NS/secrets", "/api/v1/namespaces/NS/services"
    for path, status in {
        f"/{secrets}": 404,
        "/apis/ray.io/v1": 404,
        "/apis/ray.io/v1alpha1/rayclusters": 404,
        "/apis/events.k8s.io/v1/events": 404,
        "/apis/events.k8s.io/v1/namespaces/NS/events/one": 404,
        f"//{secrets}": 404,
        f"/apis/ray.io/v1/../../../{secrets}": 400,
        f"/apis/ray.io/v1/%2e%2E/.%2e/%2e./{secrets}": 400,
        f"/apis/ray.io/v1/..%2f..%2F..%2f{secrets}": 400,
        f"/apis/ray.io/v1/..%5c..%5c..%5c{secrets}": 400,
        f"/apis/ray.io/v1/%252e%252e/%252e%252e/%252e%252e/{secrets}": 404,
        "/apis/ray.io/v1/a%0d%0aHost:b": 400,
        "/apis/ray.io/v1/%zz": 400,
        f"{services}/ray": 404,
        f"{services}/database/proxy/": 404,
        f"{services}/http:database:80/proxy/": 404,
        f"{services}/ray:database:80/proxy/": 400,
        f"{services}/http:ray:80:more/proxy/": 400,
        f"{services}/ray/proxy/../../database/proxy/": 400,
        f"{services}/ray%2Fproxy%2F..%2F..%2Fdatabase/proxy/": 400,
    }.items():
        reply = administrator.attempt("GET", path)
        assert (reply.status, "hidden" in reply.text, '"Status"' in reply.text) == (status, False, False), (
            path
        )
    # A Status is Kubernetes' own complaint: no Pod stands behind this one.
    assert administrator.attempt("GET", f"{services}/ray:80/proxy/").json["kind"] == "Status"


def test_it_can_be_turned_off(start_server, token):
    caller = start_server("-enable-api-server-v2=false").caller(token)
    assert caller.attempt("GET", f"{RAY}/rayclusters").status == 404
    assert caller.v1("GET", "clusters") == {}


def test_one_origin_may_call_from_a_browser(start_server, token):
    server = start_server("--cors-allow-origin=https://ui.example.test")
    for origin, allowed in {
        "https://ui.example.test": ["https://ui.example.test"],
        "https://other.test": None,
    }.items():
        question = [f"Origin: {origin}", "Access-Control-Request-Method: PATCH"]
        for reply, status in [
            (server.caller().attempt("OPTIONS", f"{RAY}/rayjobs", headers=question), 204),
            (server.caller().attempt("GET", f"{RAY}/rayjobs", headers=question[:1]), 401),
            (server.caller(token).attempt("GET", f"{RAY}/rayjobs", headers=question[:1]), 200),
        ]:
            assert (reply.status, reply.headers.get("access-control-allow-origin")) == (status, allowed)
