"""helio run --on kubernetes, with a cluster that never becomes ready."""

import pytest

from harness.manifests import cluster_spec, ray_cluster, ray_job
from harness.pods import wait_for_pods


@pytest.mark.parametrize(
    "manifest", [ray_job("j", "true"), ray_cluster("j", cluster_spec())], ids=["job", "cluster"]
)
def test_ctrl_c_while_waiting_deletes_what_was_created(kubectl, start_operator, user, manifest):
    start_operator()
    run = user.start("run", user.write("j.json", manifest), "--on", "kubernetes")
    wait_for_pods(kubectl, 1)
    assert run.interrupt() == 130
    assert run.stderr.splitlines()[-1] == f"helio: Deleted {manifest['kind']} j"
    assert not kubectl.names(manifest["kind"])


@pytest.mark.parametrize(
    ("limit", "exit_code", "attempts"),
    [("activeDeadlineSeconds", 124, 1), ("preRunningDeadlineSeconds", 1, 2)],
)
def test_a_job_that_ends_before_it_is_submitted(kubectl, start_operator, user, limit, exit_code, attempts):
    start_operator()
    file = user.write("j.json", ray_job("j", "true", backoffLimit=1, **{limit: 1}))
    result = user.attempt("run", file, "--on", "kubernetes")
    assert result.returncode == exit_code, result.stderr
    for line in ("Created RayJob j", "The job failed: ", "Deleted RayJob j"):
        assert result.stderr.count(line) == attempts
    assert not kubectl.names("rayjobs")
