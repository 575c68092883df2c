"""Health, metrics, TLS, limits and stopping."""

import json
import resource
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack

import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness.background import Background
from harness.certificates import make_certificate
from harness.control_plane import free_ports
from harness.programs import GRPCURL
from harness.waiting import until


def connect(port):
    return socket.create_connection(("127.0.0.1", port), timeout=120)


def first_line(server, request):
    with connect(server.http_port) as connection:
        connection.sendall(request.encode())
        return connection.makefile().readline().strip()


def test_health_metrics_and_descriptions_need_no_token(api, server):
    api.refused("GET", "clusters/absent")
    api("GET", "/apis/ray.io/v1/namespaces/NS/rayjobs")
    anyone = server.caller()
    assert (anyone.attempt("GET", "/healthz").status, anyone.attempt("GET", "/healthz").text) == (200, "")
    assert anyone("GET", "/swagger/cluster.swagger.json") == anyone("GET", "/openapi.json")
    assert "rpc ListCluster" in anyone.grpcurl("describe").stdout
    families = text_string_to_metric_families(anyone.attempt("GET", "/metrics").text)
    values = {
        (one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples
    }
    assert values["grpc_server_handled_total", "GetCluster", "NotFound", "proto.ClusterService", "unary"] == 1
    assert values["helio_apiserver_proxy_requests_total", "200", "objects"] == 1
    assert values["process_resident_memory_bytes",] > 0


def test_both_ports_have_tls_and_follow_the_certificates_files(start_server, token, tmp_path):
    files = tmp_path / "tls.crt", tmp_path / "tls.key"
    first, second = (make_certificate(tmp_path, name) for name in ("first", "second"))
    list(map(shutil.copy, first, files))
    server = start_server(f"--tls-cert-file={files[0]}", f"--tls-private-key-file={files[1]}")
    for pair in first, second:
        list(map(shutil.copy, pair, files))
        caller = server.caller(token, authority=pair[0])
        probe = caller.curl("/healthz")
        until(
            lambda probe=probe: subprocess.run(probe, capture_output=True).returncode == 0, "the certificate"
        )
        assert caller.v1("GET", "jobs") == {}
        assert caller.grpc("RayJobService/ListRayJobs", namespace=server.kubectl.namespace) == {}
    twice = caller.curl("/apis/v1/namespaces/NS/jobs", "-w", "%{num_connects}")
    assert subprocess.check_output([*twice, twice[-1]]) == b"{}1{}0"
    assert subprocess.run(server.caller().curl("/healthz"), capture_output=True).returncode != 0
    assert "in the clear" not in server.stdout
    assert "in the clear" in start_server().stdout


def test_what_is_too_large_is_refused_before_it_has_arrived(api, server, kubectl):
    head = f"POST /apis/v1/namespaces/{kubectl.namespace}/clusters HTTP/1.1\r\n"
    head += f"Authorization: Bearer {api.token}\r\n"
    assert first_line(server, f"{head}Content-Length: {2**40}\r\n\r\n").startswith("HTTP/1.1 413")
    assert first_line(server, f"{head}Padding: {'a' * 2**17}").startswith("HTTP/1.1 431")
    assert first_line(server, "nonsense\r\n\r\n").startswith("HTTP/1.1 400")
    large = api.cluster(annotations={"a": "b" * 3 * 2**20})
    chunked = api.attempt("POST", "/apis/v1/namespaces/NS/clusters", large, ["Transfer-Encoding: chunked"])
    assert (chunked.status, chunked.json["code"]) == (413, 8)
    assert api.grpc_code("ClusterService/CreateCluster", cluster=large, namespace=kubectl.namespace) == 8


def test_what_would_grow_too_large_is_refused(api, server, kubectl):
    countless = api.cluster()
    countless["clusterSpec"]["workerGroupSpec"] = [{}] * 100_001
    assert "values" in api.refused("POST", "clusters", countless)[2]
    request = {"cluster": countless, "namespace": kubectl.namespace}
    assert "values" in api.grpcurl("proto.ClusterService/CreateCluster", request=request).stderr
    assert "values" in api.attempt("POST", "/apis/ray.io/v1/namespaces/NS/rayjobs", [0] * 100_001).text
    assert server.caller("wrong").refused("POST", "clusters", countless)[0] == 401

    copied = api.cluster(workers={}, envs={"values": {"A": "b" * 200_000}})
    copied["clusterSpec"]["workerGroupSpec"] *= 1500
    assert "over 3 MiB" in api.refused("POST", "clusters", copied)[2]


def test_connections_beyond_the_limit_are_closed_until_others_leave(server):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ExitStack() as held:
        for _ in range(1024):
            last = held.enter_context(connect(server.http_port))
        with connect(server.http_port) as extra:
            assert extra.recv(1) == b""
        last.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
        assert last.recv(12) == b"HTTP/1.1 200"
    until(
        lambda: subprocess.run(server.caller().curl("/healthz"), capture_output=True).returncode == 0, "room"
    )


@pytest.mark.long
def test_idle_connections_are_closed(server):
    with connect(server.http_port) as http, connect(server.grpc_port) as grpc:
        assert http.recv(1) == b""
        while grpc.recv(1024):
            pass


@pytest.mark.long
def test_a_body_that_trickles_ends_only_its_own_connection(api, server, kubectl):
    head = f"POST /apis/ray.io/v1/namespaces/{kubectl.namespace}/rayjobs HTTP/1.1\r\nContent-Length: 9999\r\n"
    with connect(server.http_port) as slow:
        slow.sendall(f"{head}Authorization: Bearer {api.token}\r\n\r\n".encode())

        def is_cut_off():
            try:
                return not slow.send(b" ")
            except OSError:
                return True

        until(is_cut_off, "the end of the connection")
    assert api.v1("GET", "jobs") == {}


def test_a_call_ends_when_its_caller_leaves(start_server, control_plane, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = {"server": f"https://127.0.0.1:{silent.getsockname()[1]}"}
        config = control_plane.write_kubeconfig(tmp_path / "config", cluster=address)
        server = start_server(f"--kubeconfig={config}")
        caller = server.caller("any")
        grpcurl = [GRPCURL, "-plaintext", "-H", "authorization: Bearer any", caller.grpc_address]
        for method, command in {
            "ListAllRayJobs": caller.curl("/apis/v1/jobs"),
            "ListAllComputeTemplates": [*grpcurl, "proto.ComputeTemplateService/ListAllComputeTemplates"],
        }.items():
            leaver = Background(command, tmp_path, method)
            with silent.accept()[0]:
                leaver.kill()
                server.wait_for(f'"method":"{method}","code":"Canceled"')


def test_a_call_ends_at_its_deadline_and_an_absent_kubernetes_is_unavailable(
    start_server, control_plane, tmp_path
):
    (port,) = free_ports(1)
    config = control_plane.write_kubeconfig(
        tmp_path / "config", cluster={"server": f"https://127.0.0.1:{port}"}
    )
    caller = start_server(f"--kubeconfig={config}").caller("any")
    assert caller.refused("GET", "jobs")[:2] == (503, 14)
    assert caller.attempt("GET", "/apis/ray.io/v1/rayjobs").status == 502
    with socket.create_server(("127.0.0.1", port)):
        hasty = start_server(f"--kubeconfig={config}", "--grpc_timeout=100ms").caller("any")
        assert hasty.refused("GET", "jobs")[:2] == (504, 4)
        assert hasty.grpc_code("RayJobService/ListAllRayJobs") == 4


def test_on_sigterm_it_finishes_calls_but_does_not_wait_for_watches(api, server, kubectl, tmp_path):
    watch = Background(api.curl("/apis/ray.io/v1/namespaces/NS/rayjobs?watch=1", "-Nv"), tmp_path, "watch")
    watch.wait_for("200 OK")
    body = json.dumps(api.cluster())
    with connect(server.http_port) as slow:
        head = [
            f"POST /apis/v1/namespaces/{kubectl.namespace}/clusters HTTP/1.1",
            f"Authorization: Bearer {api.token}",
            f"Content-Length: {len(body)}",
            "Expect: 100-continue",
        ]
        slow.sendall("\r\n".join([*head, "", ""]).encode())
        assert slow.recv(100).startswith(b"HTTP/1.1 100")
        server.process.send_signal(signal.SIGTERM)
        server.wait_for("Finishing")
        slow.sendall(body.encode())
        assert slow.makefile().readline().startswith("HTTP/1.1 200")
    assert server.wait() == 0
    watch.wait()
    assert kubectl.names("rayclusters") == {"c"}
