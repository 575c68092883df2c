"""helio run with no manifest: running again, secrets, walking away, and applying local code."""

import base64
import json
import os
import re

import psutil
import pytest

from harness.manifests import cluster_spec, ray_cluster, ray_job, ray_object
from harness.ray import HEAD
from harness.waiting import until

pytestmark = pytest.mark.long

RUN = ["run", "--on=kubernetes", "--name=j", "--head-cpu=1", "--worker-replicas=0"]
SECRET = "hf_Zq7VxT2mKp9LwR4s"
GREETER = """
from ray import serve
@serve.deployment(ray_actor_options={"num_cpus": 0.1})
def greet(request):
    return "GREETING, world!"
app = greet.bind()
"""


@pytest.fixture(autouse=True)
def _operator(install_operator):
    install_operator()


def head_of(kubectl):
    (name,) = until(lambda: kubectl.names("pods", HEAD), "a head")
    return name


def hold_pods_back(kubectl):
    """As a full cluster or a queue does. The quota also requires limits."""
    kubectl("create", "quota", "full", "--hard=pods=0,limits.cpu=8,limits.memory=32Gi")
    until(lambda: kubectl.status("quota", "full"), "the quota to count")


def let_pods_in(kubectl):
    kubectl.patch("quota", "full", {"spec": {"hard": {"pods": "9"}}})


def test_a_name_is_used_again_on_the_same_cluster_only_if_that_has_the_same_shape(kubectl, user):
    user.enter_project(main="import sys; open('out', 'w').write(sys.argv[1]); print('run', sys.argv[1])")
    assert "run 1\n" in user(*RUN, "--keep=30m", "--", "python", "main.py", "1")
    lives = kubectl.pod_lives()
    user(*RUN, "--keep=30m", "--detach", "--", "python", "main.py", "2")
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    assert "run 3\n" in user(*RUN, "--keep=30m", "--env=A=b", "--", "python", "main.py", "3")
    assert kubectl.pod_lives() == lives
    saved = sorted(user.folder.glob("helio-outputs/*/out"))
    assert [file.read_text() for file in saved] == ["1", "2", "3"]

    user.export(USER="colleague")
    assert "you did not start it" in user.refused(*RUN, "--keep=30m", "--", "true")
    user.export(USER="")
    user("job", "submit", "--cluster-name=rayjob/j", "--no-wait", "--", "sleep 600")
    larger = [*RUN, "--head-memory=5Gi", "--", "python", "main.py", "4"]
    assert re.search("but job .* is running on it", user.refused(*larger))
    assert "run 4\n" in user(*larger[:1], "--replace", *larger[1:])
    until(lambda: not kubectl.names("rayjobs,rayclusters,pods,secrets"), "everything to go")


def test_a_secrets_value_is_nowhere_but_in_its_secret(kubectl, user, home):
    code = """
import os, ray
print("length", ray.get(ray.remote(lambda: len(os.environ["HF_TOKEN"])).remote()), os.environ["PRICE"])
print(os.environ["HF_TOKEN"], os.environ["OTHER"])
raise ValueError("refused: " + os.environ["HF_TOKEN"])
"""
    user.enter_project(main=code)
    user.export(HF_TOKEN=SECRET)
    kubectl("create", "secret", "generic", "theirs", "--from-literal=OTHER=their-own-value")
    flags = ["--keep=30m", "--secret=HF_TOKEN", "--secret-from=theirs", "--env=PRICE=$HOME ${A} 5$"]
    run = user.attempt(*RUN, *flags, "--", "python", "main.py")
    assert run.returncode == 1
    assert f"length {len(SECRET)} $HOME ${{A}} 5$\n*** ***\n" in run.stdout
    detached = user.attempt(*RUN, *flags, "--detach", "--", "python", "main.py")
    assert "Running again" in detached.stderr
    assert "refused: ***" in kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed")["message"]
    until(lambda: kubectl.items("jobs") and kubectl.status("job", "j").get("succeeded"), "the log's copy")

    kinds = kubectl("api-resources", "--namespaced", "--verbs=list", "-o", "name").split()
    objects = {(one["kind"], one["metadata"]["name"]): one for one in kubectl.items(",".join(kinds))}
    holder = objects.pop(("Secret", "j-rayjob-secrets"))
    assert holder["data"] == {"HF_TOKEN": base64.b64encode(SECRET.encode()).decode()}
    head = head_of(kubectl)
    jobs = kubectl("exec", head, "--", "ray", "job", "list", "--address=http://127.0.0.1:8265")
    assert "refused: ***" in jobs
    places = {
        "objects": json.dumps(list(objects.values())),
        "jobs": jobs,
        "output": run.stdout + run.stderr + detached.stdout + detached.stderr + user("job", "logs", "j"),
        "reports": user("why", "rayjob/j") + user("job", "status", "j") + user("job", "list"),
        "logs": "".join(kubectl("logs", pod) for pod in kubectl.names("pods")),
        "Ray's logs": kubectl(
            "exec", head, "--", "sh", "-c", "find /tmp/ray/session_latest/logs/ -type f | xargs strings"
        ),
        "operator": home("logs", "deployment/heliostat"),
        "processes": str([one.info for one in psutil.process_iter(["cmdline"])]),
    }
    forms = [SECRET, holder["data"]["HF_TOKEN"]]
    assert [place for place, text in places.items() if any(form in text for form in forms)] == []

    user.export(HF_TOKEN="another-value")
    assert "length 13 " in user.attempt(*RUN, *flags[1:], "--", "python", "main.py").stdout
    until(lambda: kubectl.names("secrets") == {"theirs"}, "the secrets to go with the run")


def test_a_detached_job_that_was_queued_when_its_client_went_runs_to_its_end(kubectl, user):
    hold_pods_back(kubectl)
    user.enter_project(main="import os; open('out', 'w').write(os.environ['KEY'][::-1]); print('done')")
    (user.folder / "large.bin").write_bytes(os.urandom(2 << 20))
    user.export(KEY=SECRET)
    user("run", "--on=kubernetes", "--name=j", "--detach", "--secret=KEY", "--", "python", "main.py")
    follower = user.start("job", "logs", "-f", "j")
    follower.wait_for("quota")
    follower.kill()
    assert "has not ended" in user.refused(*RUN, "--", "true")
    for file in user.folder.iterdir():
        file.unlink()

    let_pods_in(kubectl)
    assert "done\n" in user("job", "logs", "-f", "j")
    kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Complete")
    until(lambda: not kubectl.names("secrets") - kubectl.names("rayclusters"), "the code and the key to go")
    user("job", "outputs", "j")
    assert (user.folder / "helio-outputs/j/out").read_text() == SECRET[::-1]


def test_code_past_the_limit_is_uploaded_before_the_command_detaches(user):
    user.enter_project(main="import os; print(os.path.getsize('large.bin'))")
    (user.folder / "large.bin").write_bytes(os.urandom(11 << 20))
    assert (
        "stays until the cluster can take the code" in user.attempt(*RUN, "-d", "--", "python main.py").stderr
    )
    assert f"{11 << 20}\n" in user("job", "logs", "-f", "j")


def test_an_applied_job_has_its_code_in_a_retry_and_a_schedule_in_each_job(kubectl, user):
    user.enter_project(main="import sys; print('from local code'); sys.exit(int(sys.argv[1]))")
    job = ray_job("j", "python main.py 1", runtimeEnvYAML="working_dir: .", backoffLimit=1)
    file = user.write("project/job.json", kubectl.adapted(job))
    assert user("apply", "-f", file).endswith("rayjob/j created\n")
    status = kubectl.wait_for_status("rayjob", "j", jobDeploymentStatus="Failed", failed=2)
    assert "from local code" in status["message"]
    assert user("apply", "-f", file) == "rayjob/j unchanged\n"
    user("delete", "-y", "rayjob/j")

    template = {**job["spec"], "entrypoint": "python main.py 0"}
    cron = ray_object("RayCronJob", "nightly", {"schedule": "* * * * *", "jobTemplate": template})
    user("apply", "-f", user.write("project/cron.json", kubectl.adapted(cron)))
    name = min(until(lambda: kubectl.names("rayjobs"), "a tick"))
    user("suspend", "cronjob/nightly")
    assert "from local code\n" in user("job", "logs", "-f", name)


def test_an_applied_service_keeps_its_code_through_an_edit_a_lost_head_and_an_upgrade(
    kubectl, user, start_callers
):
    def apply(greeting, *flags):
        user.enter_project(greeter=GREETER.replace("GREETING", greeting))
        return user("apply", "-f", "service.yaml", *flags)

    user.enter_project(greeter="")
    user("init", "--name=s", "--serve=greeter:app", "--worker-replicas=0")
    assert apply("Hello") == "rayservice/s created\n"
    assert apply("Hello") == "rayservice/s unchanged\n"
    kubectl.wait_until_ready("s", "rayservice")
    callers = start_callers()
    callers.expect("Hello")
    lives = kubectl.pod_lives()
    for greeting in ("Howdy", "Salut", "Hallo"):
        assert apply(greeting) == "rayservice/s configured\n"
        callers.expect(greeting)
    assert (callers.failures(), kubectl.pod_lives()) == ([], lives)
    assert len(kubectl.names("secrets", "ray.io/originated-from-cr-name=s")) == 2

    user.export(KEY=SECRET)
    apply("Hallo", "--secret=KEY")
    first = kubectl.status("rayservice", "s")["activeServiceStatus"]["rayClusterName"]
    until(
        lambda: kubectl.status("rayservice", "s")["activeServiceStatus"]["rayClusterName"] != first,
        "an upgrade",
    )
    assert apply("Hallo", "--secret=KEY") == "rayservice/s unchanged\n"
    callers.expect_more()
    assert callers.failures() == []
    callers.kill()

    kubectl("delete", "raycluster", first, "--ignore-not-found")
    kubectl("delete", "pod", "-l", HEAD, "--grace-period=1")
    start_callers().expect("Hallo")
    user("delete", "-y", "rayservice/s")
    until(lambda: not kubectl.names("secrets"), "the code to go with the service")


@pytest.mark.parametrize("flags", [[], ["--name=j"]], ids=["directly", "as a RayJob"])
def test_a_job_wakes_a_cluster_that_was_suspended_for_being_idle(kubectl, user, flags):
    kubectl.apply(ray_cluster("c", cluster_spec(), idle_timeout="2s"))
    kubectl.wait_for_status("raycluster", "c", state="suspended")
    kubectl("annotate", "raycluster", "c", "--overwrite", "heliostat.dev/idle-timeout=1h")
    assert "awake\n" in user("job", "submit", "--cluster-name=c", *flags, "--no-outputs", "--", "echo awake")
    assert "heliostat.dev/suspended-when-idle" not in kubectl("get", "raycluster", "c", "-o", "json")
