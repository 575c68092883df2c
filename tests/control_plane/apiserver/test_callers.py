"""Who may do what."""

import dataclasses
import json
import re

import pytest

from harness import manifests
from harness.apiserver import ROLE, token_with
from harness.programs import APISERVER, helio
from harness.waiting import until

SERVE = "applications: []"
RAY = "/apis/ray.io/v1/namespaces/NS"


def v1_calls(api):
    """For each route that the server publishes: verb, path, body, gRPC method and request. All are valid."""
    bodies = {
        "Cluster": ("cluster", api.cluster("new")),
        "ComputeTemplate": ("compute_template", api.message("new", cpu=1, memory=1)),
        "RayJob": ("job", api.cluster("new", entrypoint="true")),
        "RayService": ("service", api.cluster("small", serveConfigV2=SERVE)),
        "RayJobSubmission": ("jobsubmission", {"entrypoint": "true"}),
    }
    values = {
        "namespace": api.kubectl.namespace,
        "name": "small",
        "clustername": "small",
        "submissionid": "a",
    }
    for path, operations in api("GET", "/openapi.json")["paths"].items():
        for verb, operation in operations.items():
            request, body = {name: values[name] for name in re.findall(r"{(\w+)}", path)}, None
            if "requestBody" in operation:
                schema = operation["requestBody"]["content"]["application/json"]["schema"]
                field, body = bodies[schema["$ref"].split("/")[-1]]
                request[field] = body
            yield (
                verb.upper(),
                path.format(**values),
                body,
                operation["operationId"].replace("_", "/"),
                request,
            )


def v2_calls():
    plain = manifests.ray_cluster("new", manifests.cluster_spec())
    templated = manifests.ray_cluster(
        "small", manifests.cluster_spec(head=manifests.group(computeTemplate="small"))
    )
    yield from [("POST", f"{RAY}/rayclusters", plain), ("POST", f"{RAY}/rayclusters", templated)]
    yield from [("PUT", f"{RAY}/rayclusters/small", templated), ("PATCH", f"{RAY}/rayclusters/small", {})]
    for kind in "rayclusters", "rayjobs", "rayservices", "raycronjobs":
        yield from [
            ("GET", f"{RAY}/{kind}{tail}", None) for tail in ("", "/small", "/small/status", "?watch=true")
        ]
        yield from [("DELETE", f"{RAY}/{kind}{tail}", None) for tail in ("", "/small")]
        yield "GET", f"/apis/ray.io/v1/{kind}", None
    yield "GET", "/apis/events.k8s.io/v1/namespaces/NS/events", None
    for verb in "GET", "POST", "PUT", "DELETE":
        yield verb, "/api/v1/namespaces/NS/services/ray:80/proxy/api/jobs/", None


@pytest.mark.parametrize(
    ("who", "status", "code"), [("nobody", 401, 16), ("forger", 401, 16), ("neighbour", 403, 7)]
)
def test_every_route_refuses_whoever_has_no_rights_there(api, server, kubectl, who, status, code):
    api.v1("POST", "clusters", api.cluster("small"))
    api.v1("POST", "jobs", api.cluster("small", entrypoint="true"))
    api.v1("POST", "services", api.cluster("small", serveConfigV2=SERVE))
    kubectl("create", "service", "clusterip", "ray", "--tcp=80")
    kubectl("label", "service", "ray", "app.kubernetes.io/name=kuberay")
    # Whatever a server might keep of these reads must not serve the next caller.
    for verb, path, *_ in v1_calls(api):
        if verb == "GET":
            api.attempt(verb, path)
    everything = "rayclusters,rayjobs,rayservices,configmaps"
    before, next_door = kubectl.items(everything), kubectl.in_new_namespace()
    tokens = {
        "nobody": "",
        "forger": api.token[:-8] + "A" * 8,
        "neighbour": token_with(next_door),
    }
    at_home = dataclasses.replace(api, kubectl=next_door, token=tokens["neighbour"])
    until(lambda: at_home.attempt("GET", f"{RAY}/rayclusters").status == 200, "the neighbour's role")
    stranger = dataclasses.replace(api, token=tokens[who])

    calls = list(v1_calls(api))
    for verb, path, body, method, request in calls:
        reply = stranger.attempt(verb, path, body)
        assert (reply.status, reply.json["code"]) == (status, code), (verb, path, reply.text)
        assert stranger.grpc_code(method, **request) == code, method
    services = [name for name in api.grpcurl("list").stdout.split() if name.startswith("proto.")]
    reflected = {method for name in services for method in api.grpcurl("list", name).stdout.split()}
    assert reflected == {"proto." + call[3].replace("/", ".") for call in calls}
    assert len(calls) == 27
    for call in v2_calls():
        assert stranger.attempt(*call).status == status, call

    assert kubectl.items(everything) == before
    assert '"Answered a call"' in server.stdout
    assert not [
        token for token in (api.token, tokens[who]) if token and token[-40:] in server.stdout + server.stderr
    ]


def test_to_see_a_cluster_is_not_to_reach_it(api, kubectl):
    api.v1("POST", "clusters", api.cluster())
    kubectl.patch("raycluster", "c", {"status": {"state": "ready"}}, "--subresource=status")
    kubectl("create", "service", "clusterip", "c-head-svc", "--tcp=8265")
    kubectl("label", "service", "c-head-svc", "app.kubernetes.io/name=kuberay")
    reader = dataclasses.replace(api, token=token_with(kubectl, ROLE[:-1]))
    until(lambda: reader.attempt("GET", f"{RAY}/rayclusters").status == 200, "the role")
    for reply in [
        reader.attempt("POST", "/apis/v1/namespaces/NS/jobsubmissions/c", {"entrypoint": "true"}),
        reader.attempt("POST", "/api/v1/namespaces/NS/services/c-head-svc:8265/proxy/api/jobs/", {}),
    ]:
        assert (reply.status, "services/proxy" in reply.text) == (403, True)


def test_the_servers_client_certificate_is_not_lent(start_server, control_plane, tmp_path):
    user = {
        "client-certificate": str(control_plane.client_certificate),
        "client-key": str(control_plane.client_key),
    }
    server = start_server(f"--kubeconfig={control_plane.write_kubeconfig(tmp_path / 'config', user)}")
    assert server.caller("wrong").refused("GET", "clusters")[0] == 401
    assert server.caller("wrong").attempt("GET", f"{RAY}/rayclusters").status == 401


def test_it_does_not_start_where_tokens_would_go_unchecked(control_plane, tmp_path):
    path = control_plane.write_kubeconfig(tmp_path / "config", cluster={"server": "http://127.0.0.1:1"})
    result = helio(
        f"--kubeconfig={path}", "--httpPortFlag=127.0.0.1:0", "--rpcPortFlag=127.0.0.1:0", program=APISERVER
    )
    assert (result.returncode, "tokens would not be checked" in result.stderr) == (1, True)


def test_rights_end_when_they_are_taken_away(api, kubectl):
    assert api.v1("GET", "compute_templates")
    kubectl("delete", "rolebindings", "--all")
    until(lambda: api.attempt("GET", "/apis/v1/namespaces/NS/compute_templates").status == 403, "a refusal")


def test_anonymous_callers_get_the_servers_rights_only_if_allowed_and_with_a_warning(start_server):
    server = start_server("--allow-anonymous")
    assert [
        one["level"] for one in map(json.loads, server.stdout.splitlines()) if "Anyone" in one["msg"]
    ] == ["warn"]
    anyone = server.caller()
    anyone.add_template()
    assert anyone.grpc("ClusterService/ListCluster", namespace=server.kubectl.namespace) == {}
    assert anyone("GET", f"{RAY}/rayclusters")["items"] == []
    assert anyone.attempt("GET", f"{RAY}/rayclusters", headers=["Impersonate-User: admin"]).status == 403
    assert server.caller("wrong").attempt("GET", f"{RAY}/rayclusters").status == 401
