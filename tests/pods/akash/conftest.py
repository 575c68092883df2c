import subprocess

import psutil
import pytest

from harness.akash_stand_in.console import KEY
from harness.akash_stand_in.servers import standing_in
from harness.akash_stand_in.workloads import Pods, Stuck


@pytest.fixture
def console(cluster, user, tmp_path, tmp_path_factory):
    """Its providers run real Pods. `user` has its key."""
    holder = int((cluster.kubeconfig.parent / "pid").read_text())
    network = f"/proc/{psutil.Process(holder).children()[0].pid}/ns/net"

    def start(deployment):
        return (
            Stuck(deployment) if deployment.provider.starts_nothing else Pods(deployment, cluster, tmp_path)
        )

    with standing_in(tmp_path_factory.getbasetemp(), start, network) as stand_in:
        user.export(**stand_in.variables)
        yield stand_in
        left = stand_in.open_deployments()
        for one in left:
            stand_in.close(one)
    assert left == []
    assert subprocess.run(["grep", "-rlF", KEY, user.home]).returncode == 1
