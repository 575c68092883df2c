"""Each fault strikes while a cluster is scaled and a job starts. Nothing may be lost or doubled."""

import json
import signal
import subprocess
from collections import Counter
from contextlib import contextmanager

import pytest

from harness.background import start_relay
from harness.control_plane import free_ports
from harness.manifests import cluster_spec, group, ray_cluster, ray_job, with_shared, workers
from harness.operator_processes import Operators
from harness.programs import helio
from harness.ray import WORKERS
from harness.waiting import until

FEW, MANY = 2, 12
SUCCEEDS = {"exec": {"command": ["true"]}}
# So many raylets would not fit the machine, and here only the Pods count.
IDLER = {"command": ["sleep", "infinity"], "livenessProbe": SUCCEEDS, "readinessProbe": SUCCEEDS}


class Stage:
    """An operator with the rights of `helio install`, behind a relay, slow enough to be caught at work."""

    def __init__(self, kubectl, folder, operators, elects):
        self.kubectl, self.folder, self.operators = kubectl, folder, operators
        self.testbed = kubectl.kubeconfig.parent
        (port,) = free_ports(1)
        self.relay = start_relay(kubectl, folder, "relay", port, "10.244.0.1", 6443)
        rights = helio(
            "install", "--skip-crds", "-n", kubectl.namespace, "--watch-namespace", kubectl.namespace
        )
        kubectl("apply", "-f", "-", stdin=rights.stdout.replace("replicas: 1", "replicas: 0"))
        self.tokens = 0
        self.issue_token()
        config = json.loads(kubectl("config", "view", "--raw", "-o", "json"))
        config["clusters"][0]["cluster"].update(
            {"server": f"https://127.0.0.1:{port}", "tls-server-name": "kubernetes"}
        )
        config["users"][0]["user"] = {"tokenFile": str(folder / "token")}
        (folder / "kubeconfig").write_text(json.dumps(config))
        self.flags = [f"--kubeconfig={folder}/kubeconfig", "--qps=2", "--burst=1"]
        # A leader that is cut off exits, which is the first fault again. Without a lease, it must recover.
        if not elects:
            self.flags += ["--enable-leader-election=false"]
        self.leader = self.start()

    def start(self, **options):
        return self.operators(*self.flags, **options)

    def issue_token(self):
        """It is good for as long as its Secret exists."""
        self.tokens += 1
        self.kubectl("create", "secret", "generic", f"token-{self.tokens}")
        bound = ["--bound-object-kind=Secret", f"--bound-object-name=token-{self.tokens}"]
        (self.folder / "token.new").write_text(self.kubectl("create", "token", "heliostat", *bound).strip())
        (self.folder / "token.new").rename(self.folder / "token")

    def crash_api_server(self):
        pid = self.testbed / "kube-apiserver.pid"
        before = pid.read_text()
        subprocess.run([*self.kubectl.prefix[:-1], "crash"], check=True)
        until(lambda: pid.read_text() != before, "another API server")
        until(lambda: self.kubectl.attempt("get", "--raw", "/readyz").returncode == 0, "the API server")

    def writes(self):
        """The operator's creations and deletions of Pods, by the audit log, which outlasts every fault."""
        user = f"system:serviceaccount:{self.kubectl.namespace}:heliostat"
        lines = [line for line in (self.testbed / "audit.log").read_text().split("\n")[:-1] if user in line]
        done = [one for one in map(json.loads, lines) if one["responseStatus"]["code"] < 300]
        return Counter(one["verb"] for one in done)


@contextmanager
def killed(stage):
    stage.leader.kill()
    stage.leader = stage.start()
    yield


@contextmanager
def api_server_restarted(stage):
    stage.crash_api_server()
    yield


@contextmanager
def etcd_compacted(stage):
    """The API server has a history of its own, so it is restarted too. The operator sleeps through both."""
    stage.leader.send(signal.SIGSTOP)
    too_old = "too old resource version"
    before = stage.leader.stdout.count(too_old)
    stage.kubectl("annotate", "raycluster", "c", "--overwrite", f"unseen={before}")
    revision = stage.kubectl.get("raycluster", "c")["metadata"]["resourceVersion"]
    subprocess.run([*stage.kubectl.prefix, "etcdctl", "compact", "--physical", revision], check=True)
    stage.crash_api_server()
    stage.leader.resume()
    yield
    until(lambda: stage.leader.stdout.count(too_old) > before, "a watch to be refused")


@contextmanager
def connections_frozen(stage):
    before = stage.relay.stdout
    stage.relay.send(signal.SIGUSR1)
    until(lambda: stage.relay.stdout != before, "the freeze")
    yield


@contextmanager
def token_rotated(stage):
    """The API server remembers a token for some seconds. The operator sleeps through them, with work left."""
    stage.leader.send(signal.SIGSTOP)
    old = (stage.folder / "token").read_text()
    stage.issue_token()
    stage.kubectl("delete", "secret", f"token-{stage.tokens - 1}")
    until(
        lambda: "Unauthorized" in stage.kubectl.attempt("get", "pods", f"--token={old}").stderr,
        "the old token to fail",
    )
    stage.leader.resume()
    yield


@contextmanager
def leader_paused(stage):
    paused = stage.leader
    stage.leader = stage.start(ready="Waiting to lead")
    paused.send(signal.SIGSTOP)
    yield
    # It wakes with half a plan in its hands, which the standby has carried out since.
    paused.resume()
    assert paused.wait() == 1
    assert "lost the lease" in paused.stdout + paused.stderr


@pytest.fixture
def stage(kubectl, tmp_path, fault):
    with Operators(kubectl, tmp_path) as operators:
        made = Stage(kubectl, tmp_path, operators, elects=fault in (killed, leader_paused))
        yield made
        made.relay.close()


@pytest.mark.long
@pytest.mark.parametrize(
    "fault", [killed, api_server_restarted, etcd_compacted, connections_frozen, token_rotated, leader_paused]
)
def test_nothing_is_lost_or_doubled(stage, kubectl, tmp_path, fault):
    def scale_through_fault(replicas, job, mode):
        before, writes = kubectl.names("pods", WORKERS), stage.writes()
        entrypoint = f"echo ran >>/shared/{job}"
        kubectl.apply(ray_job(job, entrypoint, clusterSelector={"ray.io/cluster": "c"}, submissionMode=mode))
        kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", replicas)
        until(lambda: stage.writes() != writes, "the operator to begin")
        with fault(stage):
            kubectl.wait_for_status("rayjob", job, jobDeploymentStatus="Complete", jobStatus="SUCCEEDED")
            kubectl.wait_for_status(
                "raycluster", "c", readyWorkerReplicas=replicas, desiredWorkerReplicas=replicas
            )
            until(lambda: len(kubectl.names("pods", WORKERS)) == replicas, "the surplus to go")
        assert (tmp_path / job).read_text() == "ran\n"
        return before, kubectl.names("pods", WORKERS), stage.writes() - writes

    cluster = ray_cluster(
        "c", cluster_spec(workers(FEW, container=IDLER), head=group(**with_shared(tmp_path)))
    )
    kubectl.apply(cluster)
    kubectl.wait_until_ready("c")
    head = kubectl.pod_lives("ray.io/node-type=head")

    # A crash may cost the audit log an entry, but never add one.
    before, after, writes = scale_through_fault(MANY, "growing", "HTTPMode")
    assert (before < after, len(after), writes["delete"]) == (True, MANY, 0)
    assert 0 < writes["create"] <= MANY - FEW

    before, after, writes = scale_through_fault(FEW, "shrinking", "K8sJobMode")
    assert (after < before, len(after), writes["create"]) == (True, FEW, 0)
    assert kubectl.pod_lives("ray.io/node-type=head") == head
