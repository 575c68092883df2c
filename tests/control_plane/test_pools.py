from harness.manifests import cluster_spec, ray_cluster_pool, ray_job
from harness.programs import ROOT, helio
from harness.waiting import until


def wait_for_spares(kubectl, count, unlike=frozenset()):
    def spares():
        names = kubectl.names("rayclusters", "heliostat.dev/pool=warm")
        return len(names) == count and names.isdisjoint(unlike) and names

    return until(spares, f"{count} spares")


def test_a_pool_follows_its_scale_and_template_and_its_spares_go_with_it(kubectl, start_operator):
    operator = start_operator("--metrics-addr=127.0.0.1:0")
    kubectl.apply(ray_cluster_pool("warm", 1, cluster_spec()))
    wait_for_spares(kubectl, 1)
    kubectl("scale", "rayclusterpool/warm", "--replicas=3")
    old = wait_for_spares(kubectl, 3)
    kubectl.wait_for_status("rayclusterpool", "warm", size=3, ready=0)

    kubectl.apply(ray_job("j", "true", cluster_spec()))
    miss = f'helio_pool_misses_total{{namespace="{kubectl.namespace}",pool="warm"}} 1'
    until(lambda: miss in operator.fetch("metrics", "/metrics"), "the miss to be counted")

    kubectl.set("rayclusterpool", "warm", "/spec/template/rayVersion", "2.55.0")
    wait_for_spares(kubectl, 3, unlike=old)
    kubectl("delete", "rayclusterpool", "warm")
    until(lambda: len(kubectl.names("rayclusters")) == 1, "only the job's cluster to be left")


def test_without_the_pools_crd_jobs_run_as_ever(kubectl, start_operator):
    kubectl("delete", "crd", "rayclusterpools.heliostat.dev")
    try:
        start_operator()
        kubectl.apply(ray_job("j", "true"))
        until(lambda: kubectl.names("pods"), "the job's head")
    finally:
        kubectl.apply_crds("-", helio("crds", "--group", "heliostat.dev").stdout)


def test_the_example_pool_is_for_the_example_job(kubectl, start_operator):
    start_operator()
    kubectl("apply", "-f", ROOT / "examples/pool.yaml")
    kubectl.wait_for_status("rayclusterpool", "small", size=2)
    kubectl("apply", "-f", ROOT / "examples/word-count/job.yaml")
    # Only a job that matches a pool is told that no spare was ready.
    kubectl.wait_for_event("PoolIsEmpty")
