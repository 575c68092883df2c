"""The chart's hook for its CRDs, which runs as a Job."""

import subprocess

import pytest

from harness.manifests import cluster_spec, ray_cluster
from harness.programs import HELM, LAST_RELEASE, ROOT, helio

pytestmark = pytest.mark.long


def test_an_upgrade_upgrades_the_crds_and_an_uninstall_keeps_them(kubectl, home):
    def helm(*words):
        subprocess.run([*home.prefix, HELM, "-n", home.namespace, *words], check=True)

    def job_status_fields():
        schema = kubectl.get("crd", "rayjobs.ray.io")["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        return schema["properties"]["status"]["properties"]

    kubectl.apply_crds("-", helio("crds", program=LAST_RELEASE).stdout)
    assert "conditions" not in job_status_fields()
    release = [
        "heliostat",
        ROOT / "charts/heliostat",
        "--wait",
        f"--set=watchNamespace={{{kubectl.namespace}}}",
    ]
    helm("install", *release, "--skip-crds")
    try:
        kubectl.apply(ray_cluster("c", cluster_spec(suspend=True)))
        kubectl.wait_for_status("raycluster", "c", state="suspended")
        helm("upgrade", *release)
        assert "conditions" in job_status_fields()
    finally:
        helm("uninstall", "heliostat")
    assert kubectl.names("rayclusters") == {"c"}
    assert not [name for name in kubectl.names("clusterroles") if name.endswith("-crds")]
