"""TPU slices on a real API server."""

from harness.manifests import cluster_spec, ray_cluster, ray_job
from harness.pods import act_as_kubelet
from harness.programs import ROOT
from harness.tpu import V6E_256, slices, slices_of, wait_for_slices
from harness.waiting import until


def scale(kubectl, replicas):
    kubectl.set("raycluster", "c", "/spec/workerGroupSpecs/0/replicas", replicas)


def test_8_slices_of_64_keep_their_identities_through_scaling_losses_and_kills(
    kubectl, start_operator, identities
):
    flags = ["--enable-leader-election=false"]
    operator = start_operator(*flags)

    def kill_once(test):
        nonlocal operator
        identities.wait_until(test)
        operator.kill()
        operator = start_operator(*flags)

    kubectl.apply(ray_cluster("c", cluster_spec(slices(8, **V6E_256))))
    for count in (20, 150, 400):
        kill_once(lambda pods, count=count: pods > count)
    first = wait_for_slices(kubectl, 8, 64)
    assert first.keys() == {f"tpu-{index}" for index in range(8)}

    identities.wait_until(lambda pods: pods == 512)
    act_as_kubelet(kubectl, first["tpu-2"][0])
    kubectl("delete", "pod", first["tpu-2"][30])
    act_as_kubelet(kubectl, first["tpu-5"][7], "Failed")
    kill_once(lambda pods: pods < 500)
    healed = wait_for_slices(kubectl, 8, 64, without=[*first["tpu-2"].values(), *first["tpu-5"].values()])
    assert healed == {**first, "tpu-2": healed["tpu-2"], "tpu-5": healed["tpu-5"]}

    identities.wait_until(lambda pods: pods == 512)
    scale(kubectl, 5)
    kill_once(lambda pods: pods < 500)
    fewer = wait_for_slices(kubectl, 5, 64)
    identities.wait_until(lambda pods: pods == 320)
    assert fewer.items() <= healed.items()
    scale(kubectl, 8)
    kill_once(lambda pods: pods > 330)
    last = wait_for_slices(kubectl, 8, 64)
    assert last.keys() == first.keys()
    assert fewer.items() <= last.items()
    identities.wait_until(lambda pods: pods == 512)


def test_a_slice_on_a_silent_node_is_replaced_only_once_its_pods_have_ended(kubectl, start_operator):
    start_operator()
    kubectl.apply(ray_cluster("c", cluster_spec(slices(1, pod={"nodeName": "silent"}))))
    old = wait_for_slices(kubectl, 1, 2)
    kubectl("delete", "pod", old["tpu-0"][0], "--wait=false")
    kubectl.wait_for_condition("c", "Ready", reason="HostStuckTerminating")
    assert slices_of(kubectl, 2) == old

    # As Kubernetes does when the Node is deleted.
    for name in old["tpu-0"].values():
        act_as_kubelet(kubectl, name, "Failed")
    until(
        lambda: len(kubectl.names("pods", "replicaIndex=tpu-0") - set(old["tpu-0"].values())) == 2,
        "new hosts",
    )


def test_a_quota_for_part_of_a_slice_leaves_none_of_it(kubectl, start_operator):
    start_operator()
    kubectl("create", "quota", "chips", "--hard", "requests.google.com/tpu=24")
    until(lambda: kubectl.status("quota", "chips"), "the quota")
    kubectl.apply(ray_cluster("c", cluster_spec(slices(2, topology="2x2x4", hosts=4))))
    assert "exceeded quota: chips" in kubectl.wait_for_condition("c", "SliceRefused-tpu")["message"]
    admitted = wait_for_slices(kubectl, 1, 4)
    kubectl.wait_for_condition("c", "Ready", reason="QuotaExceeded")

    kubectl("delete", "quota", "chips")
    assert admitted.items() <= wait_for_slices(kubectl, 2, 4).items()
    until(lambda: not kubectl.condition("c", "SliceRefused-tpu"), "the condition to go")


def test_a_wrong_number_of_hosts_is_refused_when_made_and_when_edited(kubectl, start_operator):
    start_operator()
    kubectl.apply(ray_job("j", "true", cluster_spec(slices(1, hosts=4))))
    assert (
        "set it to 2"
        in kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="ValidationFailed")["message"]
    )

    kubectl.apply(ray_cluster("c", cluster_spec(slices(1))))
    before = wait_for_slices(kubectl, 1, 2)
    kubectl.apply(ray_cluster("c", cluster_spec(slices(1, topology="4x4x4"))))
    assert "set it to 16" in kubectl.wait_for_condition("c", "SpecRefused")["message"]
    assert slices_of(kubectl, 2) == before


def test_the_example_becomes_a_slice_of_four(kubectl, start_operator):
    start_operator()
    kubectl("apply", "-f", ROOT / "examples/tpu-slices.yaml")
    wait_for_slices(kubectl, 1, 4, cluster="slices")
