"""Several operators, each installed for namespaces of its own."""

from harness.manifests import cluster_spec, ray_cluster, ray_job, workers
from harness.operator_processes import Operators
from harness.pods import act_as_kubelet, wait_for_pods
from harness.programs import helio
from harness.waiting import until


class Shard:
    """What `helio install -n HOME --watch-namespace A,B` makes, with its operator as a process."""

    def __init__(self, control_plane):
        self.home, *self.teams = (control_plane.kubectl.in_new_namespace() for _ in range(3))
        self.flags = ["-n", self.home.namespace, f"--kubeconfig={self.home.kubeconfig}"]
        watched = ",".join(team.namespace for team in self.teams)
        manifests = helio("install", "--skip-crds", "-n", self.home.namespace, "--watch-namespace", watched)
        control_plane.kubectl("apply", "--namespace=", "-f", "-", stdin=manifests.stdout)
        token = self.home("create", "token", "heliostat").strip()
        self.kubeconfig = control_plane.folder / f"{self.home.namespace}-kubeconfig"
        control_plane.write_kubeconfig(self.kubeconfig, user={"token": token})

    def start(self, operators, kubeconfig):
        pod = self.home.get("deployment", "heliostat")["spec"]["template"]["spec"]
        flags = [one for one in pod["containers"][0]["args"] if one.startswith("--watch-namespace")]
        return operators(
            *flags, f"--kubeconfig={kubeconfig}", f"--leader-election-namespace={self.home.namespace}"
        )

    def leader(self):
        return self.home.get("lease", "ray-operator-leader")["spec"]["holderIdentity"]

    def versions(self):
        kinds = "pods,services,secrets,rayclusters,rayjobs,roles,rolebindings"
        objects = [one["metadata"] for team in self.teams for one in team.items(kinds)]
        return {one["uid"]: one["resourceVersion"] for one in objects}

    def why(self):
        return helio("why", "c", "-n", self.teams[0].namespace, f"--kubeconfig={self.home.kubeconfig}").stdout

    def lose_a_worker(self):
        self.teams[0]("delete", "pod", min(self.teams[0].names("pods", "ray.io/node-type=worker")))


def test_operators_with_their_own_namespaces_share_a_fleet(control_plane, kubectl, tmp_path):
    first, second = Shard(control_plane), Shard(control_plane)
    with Operators(kubectl, tmp_path) as operators:
        stopped = first.start(operators, first.kubeconfig)
        # It has every right, so that only its own restraint keeps it from the first one's objects.
        second.start(operators, kubectl.kubeconfig)
        for shard in (first, second):
            for team in shard.teams:
                team.apply(ray_cluster("c", cluster_spec(workers(2))))
                team.apply(ray_job("j", "true", cluster_spec()))
            for team in shard.teams:
                wait_for_pods(team, 4)
                team.wait_for_event("CreatedWorkerPod")
                assert {one["reportingInstance"] for one in team.items("events")} == {shard.leader()}

        for pod in first.teams[0].names("pods", "ray.io/cluster=c"):
            act_as_kubelet(first.teams[0], pod)
        until(
            lambda: first.teams[0].get("raycluster", "c")["status"].get("state") == "ready", "c to be ready"
        )
        stopped.process.terminate()
        stopped.wait()
        first.lose_a_worker()
        untouched = first.versions()
        second.lose_a_worker()
        wait_for_pods(second.teams[0], 4)
        assert first.versions() == untouched
        assert len(first.teams[0].names("pods")) == 3
        assert "No operator is looking after it" in first.why()

        first.start(operators, first.kubeconfig)
        wait_for_pods(first.teams[0], 4)
        assert helio("uninstall", *second.flags).returncode == 0
        first.lose_a_worker()
        wait_for_pods(first.teams[0], 4)
        assert first.teams[0].get("rayjob", "j")["metadata"]["finalizers"]
        until(lambda: not second.teams[0].names("roles"), "the second one's rights to go")
