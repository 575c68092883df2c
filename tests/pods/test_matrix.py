"""The ends of the range that the manual claims: an old Ray, a slim image, and the oldest Kubernetes."""

import json

import pytest

from harness.manifests import EXAMPLE_RESULT, RAY_IMAGE, RAY_VERSION, example, greeter, on_ray, ray_job
from harness.outputs import WRITES_FILES, check_outputs, write_code
from harness.programs import TOOLS
from harness.testbed import running_testbed

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, images = tmp_path_factory.mktemp("matrix") / "cluster", (TOOLS / "matrix-images").glob("*.tar")
    with running_testbed(folder, *images, kubernetes="oldest") as kubectl:
        assert json.loads(kubectl("get", "--raw", "/version"))["minor"].rstrip("+") == "29"
        yield kubectl


@pytest.fixture(params=["2.34.0", "2.54.0", RAY_VERSION, "slim"], autouse=True)
def _ray(request, kubectl):
    def on_slim_image(manifest):
        """With a stale rayVersion too."""
        return on_ray("2.46.0", json.loads(json.dumps(manifest).replace(RAY_IMAGE, "testbed/slim-ray:1")))

    adapt = on_slim_image if request.param == "slim" else lambda manifest: on_ray(request.param, manifest)
    kubectl.adaptations.insert(0, adapt)


def test_an_autoscaled_job_completes(kubectl, install_operator):
    install_operator()
    job = example("primes.yaml")
    job["spec"]["rayClusterSpec"]["enableInTreeAutoscaling"] = True
    job["spec"]["rayClusterSpec"]["workerGroupSpecs"][0].update(minReplicas=2, maxReplicas=2)
    job["spec"]["shutdownAfterJobFinishes"] = False
    kubectl.apply(job)
    kubectl.wait_for_status("rayjob", "primes", jobDeploymentStatus="Complete", jobStatus="SUCCEEDED")
    assert EXAMPLE_RESULT in kubectl("logs", "job/primes").splitlines()
    assert {restarts for _, _, restarts in kubectl.pod_lives()} == {0}


def test_a_services_worker_takes_requests(kubectl, install_operator, start_callers):
    install_operator()
    service = greeter("s", "Hello", worker_groups=[{"groupName": "workers", "replicas": 1}])
    service["spec"]["excludeHeadPodFromServeSvc"] = True
    service["spec"]["rayClusterConfig"]["headGroupSpec"]["rayStartParams"] = {"num-cpus": "0"}
    kubectl.apply(service)
    kubectl.wait_until_ready("s", "rayservice")
    start_callers().expect("Hello")


def test_a_jobs_files_come_back(kubectl, install_operator, user):
    install_operator()
    write_code(user.home / "code")
    job = ray_job("j", WRITES_FILES, runtimeEnvYAML="working_dir: code")
    user("run", user.write("job.json", kubectl.adapted(job)), "--on", "kubernetes")
    check_outputs(user.home / "helio-outputs/j")
