import subprocess

import pytest

from harness.manifests import greeter_on_a_worker
from harness.ray import HEAD, in_head
from harness.waiting import until

pytestmark = pytest.mark.long

COUNT = "print(ray.get(ray.get_actor('counter').add.remote()))"
START_COUNTER = """
@ray.remote(num_cpus=0.1)
class Counter:
    count = 0
    def add(self):
        self.count += 1
        return self.count
Counter.options(name="counter", lifetime="detached").remote()
"""


def offer_disk(kubectl, folder):
    """Writable only by root, as a new disk is. Unlike a hostPath volume, a local one follows fsGroup."""
    folder.mkdir(mode=0o755)
    anywhere = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "Exists"}]}
    spec = {
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "1Gi"},
        "storageClassName": kubectl.namespace,
        "local": {"path": str(folder)},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [anywhere]}},
    }
    metadata = {"name": f"{kubectl.namespace}-gcs"}
    kubectl.apply({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": metadata, "spec": spec})


def test_an_actor_and_an_application_outlive_the_head(kubectl, install_operator, tmp_path):
    install_operator()
    offer_disk(kubectl, tmp_path / "disk")
    options = {"backend": "rocksdb", "storage": {"storageClassName": kubectl.namespace}}
    kubectl.apply(greeter_on_a_worker("s", "Hello", gcsFaultToleranceOptions=options))
    kubectl.wait_for_status("rayservice", "s", numServeEndpoints=2)
    (cluster,), (head,) = kubectl.names("rayclusters"), kubectl.names("pods", HEAD)
    assert in_head(kubectl, START_COUNTER + COUNT, cluster) == "1"
    living = "[a for a in ray._private.state.actors().values() if a['State'] == 'ALIVE']"
    replicas = f"print([a['ActorID'] for a in {living} if 'Greeter' in a['Name']])"
    before = in_head(kubectl, replicas, cluster)
    assert before != "[]"

    kubectl("delete", "pod", head)
    until(lambda: kubectl.status("raycluster", cluster)["head"].get("podName", head) != head, "a new head")
    kubectl.wait_until_ready(cluster)
    kubectl.wait_for_status("rayservice", "s", numServeEndpoints=2)
    assert in_head(kubectl, COUNT, cluster) == "2"
    assert in_head(kubectl, replicas, cluster) == before
    call = [
        *kubectl.prefix,
        "curl",
        "--noproxy",
        "*",
        "-s",
        f"s-serve-svc.{kubectl.namespace}.svc.cluster.local:8000",
    ]
    until(lambda: b"Hello" in subprocess.run(call, capture_output=True).stdout, "an answer")

    kubectl("delete", "rayservice", "s")
    until(lambda: kubectl.names("pvc") == {"host"}, "the claim to go with its cluster")
