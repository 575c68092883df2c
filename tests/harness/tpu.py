"""TPU groups, and what must hold of their Pods."""

from harness.background import Background
from harness.manifests import workers
from harness.programs import KUBERNETES_BIN
from harness.waiting import until

V6E_256 = {"accelerator": "tpu-v6e-slice", "topology": "16x16", "hosts": 64}


def selectors(accelerator="tpu-v4-podslice", topology="2x2x2"):
    return {
        "cloud.google.com/gke-tpu-accelerator": accelerator,
        "cloud.google.com/gke-tpu-topology": topology,
    }


def slices(replicas, accelerator="tpu-v4-podslice", topology="2x2x2", hosts=2, pod=None, **fields):
    container = {
        "resources": {"limits": {"cpu": "1", "memory": "4Gi", "google.com/tpu": "4"}},
        # GKE sets these. Without them Ray would ask the cloud's metadata service.
        "env": [
            {"name": "TPU_ACCELERATOR_TYPE", "value": "v4-16"},
            {"name": "TPU_TOPOLOGY", "value": topology},
        ],
    }
    spec = {"nodeSelector": selectors(accelerator, topology), **(pod or {})}
    return workers(replicas, "tpu", container=container, pod=spec, numOfHosts=hosts, **fields)


def variables_of(pod):
    entries = pod["spec"]["containers"][0]["env"]
    variables = {one["name"]: one.get("value") for one in entries}
    assert len(variables) == len(entries), "a variable is doubled"
    return variables


def slices_of(kubectl, hosts, cluster="c"):
    """For each slice's name, its Pods' names by worker ID. Asserts that each Pod's identity is sound."""
    found = {}
    for pod in kubectl.items("pods", f"ray.io/cluster={cluster},ray.io/group=tpu"):
        variables, spec = variables_of(pod), pod["spec"]
        name, worker = variables["TPU_NAME"], int(variables["TPU_WORKER_ID"])
        assert worker < hosts
        assert worker not in found.setdefault(name, {}), f"two Pods are worker {worker} of {name}"
        found[name][worker] = pod["metadata"]["name"]
        if hosts > 1:
            assert (spec["hostname"], spec["subdomain"]) == (f"{name}-{worker}", f"{cluster}-headless")
            peers = [f"{name}-{peer}.{cluster}-headless" for peer in range(hosts)]
            assert variables["TPU_WORKER_HOSTNAMES"] == ",".join(peers)
    return found


def wait_for_slices(kubectl, count, hosts, cluster="c", without=()):
    def whole():
        found = slices_of(kubectl, hosts, cluster)
        is_whole = [len(pods) for pods in found.values()] == [hosts] * count
        return is_whole and not any(set(without) & set(pods.values()) for pods in found.values()) and found

    return until(whole, f"{count} whole slices", seconds=600)


class IdentityWatch(Background):
    """Sees every creation and deletion of a Pod, so that no duplicate hides between two looks."""

    def __init__(self, kubectl, folder):
        fields = "{.type} {.object.metadata.labels.ray\\.io/cluster} {.object.spec.hostname}"
        options = ["--kubeconfig", kubectl.kubeconfig, "--cache-dir", folder, "-n", kubectl.namespace]
        watch = ["--watch", "--output-watch-events", "-o", "jsonpath=" + fields + r'{"\n"}']
        command = [KUBERNETES_BIN / "kubectl", *options, "get", "pods", "-l", "ray.io/group=tpu", *watch]
        super().__init__(command, folder, "watch")
        self.passed = 0

    def counts(self):
        """How many Pods had a host name after each change. Asserts that no two ever had the same at once."""
        assert self.process.poll() is None
        hosts, counts = set(), [0]
        for line in self.stdout.split("\n")[:-1]:
            change, host = line.split(" ", 1)
            if host.endswith(" "):
                continue
            if change == "ADDED":
                assert host not in hosts, f"two Pods were {host}"
                hosts.add(host)
            elif change == "DELETED":
                hosts.remove(host)
            counts.append(len(hosts))
        return counts

    def wait_until(self, test):
        """Any count since the last wait will do, so that a passing one is not missed."""

        def has_held():
            counts = self.counts()
            since, self.passed = self.passed, len(counts) - 1
            return any(map(test, counts[since:]))

        until(has_held, "the number of Pods to change", seconds=600)
