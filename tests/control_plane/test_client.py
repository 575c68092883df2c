import json
import os
import select
import signal
import socket
import socketserver
import ssl
import subprocess
import threading
from base64 import b64encode

import pytest

from harness.manifests import cluster_spec, ray_cluster
from harness.programs import BUILD, EMULATION
from harness.waiting import until


def assert_reconciles(kubectl, name="c"):
    kubectl.apply(ray_cluster(name, cluster_spec()))
    until(lambda: kubectl.names("pods", f"ray.io/cluster={name}"), "a head")


def test_the_cpp_client_and_the_simulations_model_against_a_real_server(control_plane):
    variables = {"TEST_KUBECONFIG": control_plane.kubectl.kubeconfig}
    variables |= {name: value for name, value in os.environ.items() if name == "ETCD_BIN"}
    result = subprocess.run(
        [BUILD / "tests/api_tests"], env=EMULATION | variables, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stdout
    assert "OK ] ApiServer/Contract" in result.stdout


def test_a_plugin_can_supply_a_client_certificate(control_plane, kubectl, start_operator, tmp_path):
    version = "client.authentication.k8s.io/v1"
    status = {
        "clientCertificateData": control_plane.client_certificate.read_text(),
        "clientKeyData": control_plane.client_key.read_text(),
    }
    reply = tmp_path / "reply.json"
    reply.write_text(json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status}))
    plugin = {"apiVersion": version, "command": "cat", "args": [str(reply)], "interactiveMode": "Never"}
    start_operator("--kubeconfig", control_plane.write_kubeconfig(tmp_path / "config", user={"exec": plugin}))
    assert_reconciles(kubectl)


class Proxy(socketserver.StreamRequestHandler):
    """Lets `me` with `secret` through to the test's API server, and to nothing else."""

    rbufsize = 0

    def handle(self):
        socks = self.server.scheme == "socks5"
        if (self.socks_target() if socks else self.connect_target()) != self.server.allowed:
            return
        self.wfile.write(b"\5\0\0\1" + bytes(6) if socks else b"HTTP/1.1 200 OK\r\n\r\n")
        self.server.tunnels += 1
        with socket.create_connection(self.server.allowed) as upstream:
            other = {upstream: self.connection, self.connection: upstream}
            while data := (ready := select.select(other, [], [])[0][0]).recv(1 << 20):
                other[ready].sendall(data)

    def socks_target(self):
        def sized():
            return self.rfile.read(self.rfile.read(1)[0])

        assert self.rfile.read(3) == b"\5\1\2"
        self.wfile.write(b"\5\2")
        assert (self.rfile.read(1), sized(), sized()) == (b"\1", b"me", b"secret")
        self.wfile.write(b"\1\0")
        assert self.rfile.read(4) == b"\5\1\0\3"
        return sized().decode(), int.from_bytes(self.rfile.read(2), "big")

    def connect_target(self):
        lines = list(iter(self.rfile.readline, b"\r\n"))
        assert b"Proxy-Authorization: Basic " + b64encode(b"me:secret") + b"\r\n" in lines
        host, port = lines[0].split()[1].decode().split(":")
        return host, int(port)


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
def test_the_server_can_be_behind_a_proxy(control_plane, kubectl, start_operator, tmp_path, scheme):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.daemon_threads, proxy.scheme, proxy.tunnels = True, scheme, 0
        proxy.allowed = ("127.0.0.1", control_plane.port)
        if scheme == "https":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(control_plane.certificate, control_plane.key)
            context.num_tickets = 0
            proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        url = f"{scheme}://me:secret@127.0.0.1:{proxy.server_address[1]}"
        start_operator(
            "--kubeconfig", control_plane.write_kubeconfig(tmp_path / "config", cluster={"proxy-url": url})
        )
        assert_reconciles(kubectl)
        assert proxy.tunnels > 0
        proxy.shutdown()


def test_watches_recover_from_a_restart_of_the_api_server(control_plane, kubectl, start_operator):
    operator = start_operator("--enable-leader-election=false")
    assert_reconciles(kubectl, "before")
    pods = kubectl.names("pods")
    control_plane.processes["kube-apiserver"].kill()
    operator.wait_for("Watch interrupted")
    control_plane.start_api_server()
    assert_reconciles(kubectl, "after")
    assert kubectl.names("pods", "ray.io/cluster=before") == pods


def test_a_standby_leads_only_after_the_leader_has_stopped(kubectl, start_operator):
    leader = start_operator()
    standby = start_operator(ready="Waiting to lead")
    assert_reconciles(kubectl, "first")
    assert not standby.logged("Reconciling")

    leader.process.send_signal(signal.SIGTERM)
    assert leader.wait() == 0
    assert_reconciles(kubectl, "second")
    holder = kubectl.get("lease", "ray-operator-leader")["spec"]["holderIdentity"]
    assert holder == standby.logged("Waiting to lead")[0]["identity"]


def test_a_leader_that_loses_its_lease_exits(kubectl, start_operator):
    leader = start_operator()
    kubectl.patch(
        "lease", "ray-operator-leader", {"spec": {"holderIdentity": "other", "leaseDurationSeconds": 600}}
    )
    assert leader.wait() == 1
    assert "lost the lease" in leader.stderr
