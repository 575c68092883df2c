"""A real kube-apiserver, etcd and controller manager on loopback. They need no root."""

import json
import secrets
import socket
from contextlib import ExitStack

from harness.background import Background
from harness.certificates import make_certificate
from harness.kubernetes import Kubectl
from harness.programs import ETCD, KUBERNETES_BIN, helio
from harness.waiting import until


def free_ports(count):
    """Below the range of outgoing connections, so that none takes a port while its server restarts."""
    ports = []
    with ExitStack() as held:
        while len(ports) < count:
            probe, port = held.enter_context(socket.socket()), 12000 + secrets.randbelow(7000)
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            ports.append(port)
    return ports


class ControlPlane:
    def __init__(self, folder):
        self.folder, self.processes = folder, {}
        self.etcd_port, self.peer_port, self.port = free_ports(3)
        self.token = secrets.token_hex(16)
        self.certificate, self.key = make_certificate(folder, "server")
        self.client_certificate, self.client_key = make_certificate(
            folder, "client", "/CN=me/O=system:masters"
        )
        (folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        self.kubectl = Kubectl(self.write_kubeconfig(folder / "kubeconfig"))

    def write_kubeconfig(self, path, user=None, cluster=None):
        server = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": str(self.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": {**server, **(cluster or {})}}],
            "users": [{"name": "test", "user": user or {"token": self.token}}],
        }
        path.write_text(json.dumps(config))
        return path

    def spawn(self, program, *flags):
        path = ETCD if program == "etcd" else KUBERNETES_BIN / program
        self.processes[program] = Background([path, *flags], self.folder, program, env={})

    def start(self):
        clients, peers = f"http://127.0.0.1:{self.etcd_port}", f"http://127.0.0.1:{self.peer_port}"
        self.spawn(
            "etcd",
            f"--data-dir={self.folder}/etcd-data",
            f"--listen-client-urls={clients}",
            f"--advertise-client-urls={clients}",
            f"--listen-peer-urls={peers}",
            # The benchmark's largest fleet needs more than the default of 2 GiB.
            f"--quota-backend-bytes={8 << 30}",
            # etcd 3.4 cannot report progress on request; without this, watches of quiet kinds time out.
            "--experimental-watch-progress-notify-interval=200ms",
        )
        self.start_api_server()
        self.spawn(
            "kube-controller-manager",
            f"--kubeconfig={self.kubectl.kubeconfig}",
            "--controllers=garbagecollector,serviceaccount,resourcequota,clusterrole-aggregation",
            "--leader-elect=false",
            "--secure-port=0",
        )

    def install(self):
        """Returns a kubeconfig with the rights that `helio install` gives, and Leases in any namespace."""
        kubectl = self.kubectl
        kubectl("apply", "-f", "-", stdin=helio("install", "--skip-crds").stdout)
        kubectl("create", "clusterrole", "leases", "--verb=get,create,update", "--resource=leases")
        kubectl(
            "create",
            "clusterrolebinding",
            "leases",
            "--clusterrole=leases",
            "--serviceaccount=default:heliostat",
        )
        token = kubectl("create", "token", "heliostat", "--duration=24h").strip()
        return self.write_kubeconfig(self.folder / "operator-kubeconfig", user={"token": token})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.kill()

    def start_api_server(self):
        self.spawn(
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{self.etcd_port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self.port}",
            "--service-cluster-ip-range=10.96.0.0/16",
            f"--tls-cert-file={self.certificate}",
            f"--tls-private-key-file={self.key}",
            f"--client-ca-file={self.client_certificate}",
            f"--token-auth-file={self.folder}/tokens.csv",
            "--authorization-mode=RBAC",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--allow-privileged",
            f"--service-account-key-file={self.key}",
            f"--service-account-signing-key-file={self.key}",
            "--service-account-issuer=https://kubernetes.default.svc",
        )
        until(lambda: self.kubectl.attempt("get", "--raw", "/readyz").returncode == 0, "the API server")
