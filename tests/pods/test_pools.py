import pytest

from harness.manifests import cluster_spec, ray_cluster_pool, ray_job, sharing, workers
from harness.ray import own_output
from harness.waiting import until

SPARES = "heliostat.dev/pool=warm"


@pytest.mark.usefixtures("either_crds")
def test_of_two_jobs_one_takes_the_spare_for_its_own_and_the_other_starts_cold(
    kubectl, install_operator, tmp_path
):
    install_operator()
    kubectl.apply(ray_cluster_pool("warm", 1, sharing(tmp_path), refillDelaySeconds=3600))
    kubectl.wait_until_ready("warm", "rayclusterpool")
    (spare,) = kubectl.names("rayclusters", SPARES)

    entrypoint = "echo $RAY_CLUSTER_NAME >>/shared/runs; seq 50000"
    jobs = [ray_job(name, entrypoint, sharing(tmp_path), shutdownAfterJobFinishes=True) for name in "ab"]
    kubectl.apply({"apiVersion": "v1", "kind": "List", "items": jobs})
    for name in "ab":
        kubectl.wait_for_status("rayjob", name, jobDeploymentStatus="Complete")
        lines = own_output(kubectl("logs", f"job/{name}")).splitlines()
        assert [line for line in lines if line.isdigit()] == [str(number + 1) for number in range(50000)]
    runs = (tmp_path / "runs").read_text().split()
    assert (len(runs), runs.count(spare)) == (2, 1)
    assert spare in kubectl.wait_for_event("ClaimedRayCluster")
    kubectl.wait_for_event("PoolIsEmpty")
    until(lambda: not kubectl.names("rayclusters"), "both clusters to go with their jobs")


@pytest.mark.long
def test_submit_uses_a_pool_which_refills_and_replaces_what_breaks(kubectl, install_operator, user):
    install_operator()
    kubectl.apply(ray_cluster_pool("warm", 1, cluster_spec(workers(1), authOptions={"mode": "token"})))
    kubectl.wait_until_ready("warm", "rayclusterpool")
    (first,) = kubectl.names("rayclusters", SPARES)
    code = user.write("code/main.py", "import os; print('on', os.environ['RAY_CLUSTER_NAME'])").parent
    flags = ["--pool", "warm", "--ttl-seconds-after-finished", "0", "--working-dir", code]
    assert f"on {first}" in user("job", "submit", *flags, "--", "python", "main.py")

    (second,) = until(lambda: kubectl.names("rayclusters", SPARES), "another spare")
    kubectl.wait_until_ready("warm", "rayclusterpool")
    kubectl("delete", "pods", "-l", f"ray.io/cluster={second},ray.io/node-type=head")
    until(lambda: kubectl.names("rayclusters", SPARES) - {second}, "the broken spare to be replaced")
