"""What a user does from the console, and the command that it shows for that."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from harness.console_pages import card, confirm, log_of, names_in, open_action, open_tab, row, state_of
from harness.manifests import (
    cluster_spec,
    greeter,
    group,
    ray_cluster,
    ray_job,
    restricted,
    with_options,
    workers,
)
from harness.waiting import until

SECRET = 'correct "horse" \\ $battery'
MAIN = """import os, sys
from lib import word
print(word.WORD, os.environ["RATE"], sys.argv[1:], len(os.environ.get("KEY", "")))
"""


def replace_manifest(page, text):
    editor = page.get_by_role("textbox", name="Manifest")
    editor.press("Control+a")
    page.keyboard.insert_text(text)


def add_variable(place, name, value):
    place.get_by_role("button", name="Add a variable").click()
    place.get_by_label("Variable's name").last.fill(name)
    place.get_by_label(f"Value of {name}").fill(value)


def choose(page, button, path):
    with page.expect_file_chooser() as waiting:
        page.get_by_role("button", name=button).click()
    waiting.value.set_files(path)


def expect_output(page, text):
    expect(state_of(page)).to_have_text("Succeeded")
    open_tab(page, "Logs")
    expect(log_of(page)).to_contain_text(text)


def test_a_folder_is_submitted_to_a_pool_and_run_again_and_the_two_are_compared(
    engineer, showcase, tmp_path, run_id
):
    page = engineer.page
    (tmp_path / "My Project/lib").mkdir(parents=True)
    (tmp_path / "My Project/main.py").write_text(MAIN)
    (tmp_path / "My Project/lib/word.py").write_text("WORD = 'héllo'")
    page.get_by_role("link", name="Submit a job").click()
    expect(page.get_by_label("Namespace")).to_have_value("research")
    choose(page, "Choose a folder", tmp_path / "My Project")
    expect(page.get_by_label("Name", exact=True)).to_have_value(re.compile("^my-project-"))
    page.get_by_label("Name", exact=True).fill("train")
    page.get_by_role("textbox", name="Command").fill("python main.py 'a b'")
    add_variable(page, "RATE", "0.5; $(id)")
    page.get_by_label("Warm pool").select_option("small")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("alert")).to_contain_text("RayJob train exists already")
    page.get_by_label("Name", exact=True).fill("first")
    expect(page.get_by_role("group", name="Command")).to_contain_text(
        "helio run --on kubernetes --working-dir . --pool small --detach --no-wait --name first"
    )
    page.get_by_role("button", name="Submit").click()
    expect_output(page, "héllo 0.5; $(id) ['a b'] 0")
    job = showcase.research.get("rayjob/first")
    assert job["status"]["rayClusterName"].startswith("small-")
    assert job["metadata"]["annotations"]["heliostat.dev/owner"] == "system:serviceaccount:heliostat:ada"

    dialog = open_action(page, "Rerun")
    dialog.get_by_label("Name", exact=True).fill("second")
    dialog.get_by_label("Another command").fill("python main.py again")
    first = run_id("first")
    confirm(
        dialog,
        "Run",
        f"helio job rerun {first} --detach --no-wait --name second -n research -- 'python main.py again'",
    )
    expect(page.get_by_role("heading", name="second")).to_be_visible()
    expect_output(page, "héllo 0.5; $(id) ['again'] 0")

    page.goto("/jobs")
    for name in ("first", "second"):
        page.get_by_label(f"Compare {name}").check()
    page.get_by_role("link", name="Compare").click()
    expect(row(page, "Outcome").get_by_role("cell")).to_have_text(["Succeeded", "Succeeded"])
    expect(row(page, "Duration").get_by_role("cell")).to_have_text([re.compile(r"^\d+[sm]")] * 2)
    expect(page.locator("ins", has_text="entrypoint")).to_have_text("+  entrypoint: python main.py again")

    page.goto("/jobs/research/first")
    confirm(open_action(page, "Delete"), "Delete", "helio delete rayjob/first --yes -n research")
    expect(row(page, "first").get_by_role("link")).to_have_attribute("href", f"/runs/research/{first}")
    page.get_by_role("link", name="first").click()
    confirm(
        open_action(page, "Delete from history"), "Delete", f"helio history delete {first} --yes -n research"
    )
    expect(row(page, "second")).to_be_visible()
    expect(row(page, "first")).to_have_count(0)
    showcase.research("delete", "rayjob/second")


def test_a_zip_is_submitted_with_a_template_and_a_secret_and_is_stopped(engineer, showcase, tmp_path):
    page = engineer.page
    with zipfile.ZipFile(tmp_path / "code.zip", "w") as archive:
        archive.writestr("code/main.py", MAIN)
        archive.writestr("code/lib/word.py", "WORD = 'zipped'")
    page.goto("/submit?namespace=research")
    choose(page, "Choose a zip", tmp_path / "code.zip")
    expect(page.get_by_text("code: 2 files")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("zipped")
    page.get_by_role("textbox", name="Command").fill("python -u main.py; sleep 3600")
    add_variable(page, "RATE", "1")
    add_variable(page, "KEY", SECRET)
    page.get_by_label("Secret").last.check()
    page.get_by_label("Compute template").select_option("tiny")
    page.get_by_label("Workers", exact=True).fill("0")
    page.get_by_label("Head's CPUs").fill("lots")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("alert")).to_contain_text("--head-cpu")
    page.get_by_label("Head's CPUs").fill("1")
    expect(page.get_by_role("group", name="Command")).to_contain_text("--worker-template tiny")
    expect(page.get_by_role("group", name="Command")).not_to_contain_text("horse")
    page.get_by_role("button", name="Submit").click()
    open_tab(page, "Logs")
    expect(log_of(page)).to_contain_text(f"zipped 1 [] {len(SECRET)}")
    (template,) = showcase.research.get("rayjob/zipped")["spec"]["rayClusterSpec"]["workerGroupSpecs"]
    assert template["template"]["spec"]["containers"][0]["resources"]["limits"]["memory"] == "2Gi"
    confirm(open_action(page, "Stop"), "Stop", "helio job stop zipped --no-wait -n research")
    expect(state_of(page)).to_have_text("Stopped")
    showcase.research("delete", "rayjob/zipped")


def test_yaml_has_lints_findings_at_their_lines_and_a_job_shows_its_attempts(engineer, showcase):
    page = engineer.page
    page.goto("/submit?namespace=research&from=yaml")
    job = restricted(
        ray_job("twice", "exit 3", backoffLimit=1, submissionMode="HTTPMode", shutdownAfterJobFinishes=True)
    )
    text = json.dumps(with_options(job, retry_delay="1s"), indent=1)
    replace_manifest(page, text.replace("backoffLimit", "backofLimit"))
    number = next(at for at, line in enumerate(text.splitlines(), 1) if "backoffLimit" in line)
    finding = (
        page.get_by_role("list", name="Findings")
        .get_by_role("listitem")
        .filter(has_text="did you mean backoffLimit")
    )
    expect(finding.get_by_role("button")).to_have_text(f"Line {number}")
    finding.get_by_role("button").click()
    expect(page.locator(".cm-lintRange-error")).to_contain_text("backofLimit")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("alert")).to_contain_text(f"manifest.yaml:{number}:")
    replace_manifest(page, text)
    page.get_by_role("button", name="Submit").click()
    expect(card(page, "Attempts").locator(".badge")).to_have_text(["Failed", "Failed"])
    card(page, "Attempts").get_by_role("link", name="Attempt 1").click()
    expect(card(page, "About")).to_contain_text("Exit code3")
    showcase.research("delete", "rayjob/twice")


def test_yaml_overwrites_no_secret_and_says_what_it_leaves_out(engineer, showcase):
    page, kubectl = engineer.page, showcase.research
    kubectl("create", "secret", "generic", "shared", "--from-literal=key=theirs")

    def submit(value):
        secret = {"kind": "Secret", "metadata": {"name": "shared"}, "stringData": {"key": value}}
        account = {"kind": "ServiceAccount", "metadata": {"name": "runner"}}
        objects = [{"apiVersion": "v1", **one} for one in (secret, account)]
        objects.append(restricted(ray_cluster("asleep", cluster_spec(suspend=True))))
        replace_manifest(page, "\n---\n".join(map(json.dumps, objects)))
        page.get_by_role("button", name="Submit").click()

    page.goto("/submit?namespace=research&from=yaml")
    submit("mine")
    expect(page.get_by_role("alert")).to_contain_text("Secret shared exists already, with other values")
    submit("theirs")
    expect(page.get_by_role("heading", name="asleep")).to_be_visible()
    note = page.get_by_text("serviceaccount/runner is not applied")
    expect(note).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(note).to_have_count(0)
    kubectl("delete", "raycluster/asleep", "secret/shared")


def test_a_cluster_is_edited_scaled_suspended_resumed_and_deleted(engineer, showcase):
    """Its Pods are never scheduled, which is all the same to these actions."""
    page, kubectl = engineer.page, showcase.research
    nowhere = {"pod": {"nodeSelector": {"no": "where"}}}
    spec = cluster_spec(workers(1, maxReplicas=5, **nowhere), head=group(**nowhere))
    kubectl.apply(ray_cluster("plain", spec, drain_timeout="1m"))

    def stored():
        return kubectl.get("raycluster/plain")

    page.goto("/clusters/research/plain")
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Preview the change").click()
    expect(page.get_by_text("Nothing would change")).to_be_visible()
    text = json.loads(engineer.api("/objects/research/RayCluster/plain")[1])["manifest"]
    replace_manifest(
        page, re.sub(".*drain-timeout.*", "    team: b", text).replace(" replicas: 1", " replicas: 2")
    )
    page.get_by_role("button", name="Preview the change").click()
    dialog = page.get_by_role("alertdialog")
    for words in (
        "workerGroupSpecs[workers].replicas: 1 -> 2",
        "- metadata.annotations.heliostat.dev/drain-timeout",
        "Adds ",
    ):
        expect(dialog).to_contain_text(words)
    assert stored()["spec"]["workerGroupSpecs"][0]["replicas"] == 1
    confirm(dialog, "Apply", "helio replace -f manifest.yaml -n research")
    expect(row(card(page, "Groups"), "workers")).to_contain_text("0 of 2")
    assert "heliostat.dev/drain-timeout" not in stored()["metadata"]["annotations"]
    status, message = engineer.api("/actions/edit", json.dumps({"namespace": "research", "manifest": text}))
    assert (status, "has been changed since" in message) == (400, True)

    dialog = open_action(page, "Scale")
    dialog.get_by_label("Replicas").fill("3")
    confirm(dialog, "Scale", "helio scale cluster plain --worker-group workers --replicas 3 -n research")
    expect(row(card(page, "Groups"), "workers")).to_contain_text("0 of 3")
    open_action(page, "Suspend").get_by_role("button", name="Cancel").click()
    assert not stored()["spec"].get("suspend")
    confirm(open_action(page, "Suspend"), "Suspend", "helio suspend raycluster/plain -n research")
    expect(state_of(page)).to_have_text("Suspended")
    confirm(open_action(page, "Resume"), "Resume", "helio resume raycluster/plain -n research")
    expect(state_of(page)).to_have_text("Stuck")
    confirm(open_action(page, "Delete"), "Delete", "helio delete raycluster/plain --yes -n research")
    page.get_by_label("State").select_option("ended")
    expect(row(page, "plain")).to_contain_text("Ended")
    assert "plain" not in kubectl.names("rayclusters")


def test_a_services_upgrade_shows_its_progress(engineer, showcase):
    page, kubectl = engineer.page, showcase.research
    page.goto("/services/research/chat")
    blocked = with_options(greeter("chat", "Hello", release="2"), owner="ada")
    blocked["spec"]["rayClusterConfig"]["headGroupSpec"]["template"]["spec"]["nodeSelector"] = {"no": "where"}
    kubectl.apply(blocked)
    expect(card(page, "Upgrade").locator("tbody tr")).to_have_text(
        [re.compile("active100%$"), re.compile("pending0%$")]
    )
    expect(names_in(card(page, "Upgrade"))).to_have_count(2)
    kubectl.apply(with_options(greeter("chat", "Hello"), owner="ada"))
    expect(card(page, "Upgrade")).to_have_count(0)
    until(
        lambda: len([name for name in kubectl.names("rayclusters") if name.startswith("chat-")]) == 1,
        "the second cluster to go",
    )


@pytest.mark.parametrize(
    "runtime_env",
    [
        "working_dir: /data/store",
        "py_modules: [..]",
        "pip: /var/run/secrets/kubernetes.io/serviceaccount/token",
    ],
)
def test_a_manifest_cannot_name_the_servers_own_files_as_its_code(engineer, showcase, runtime_env):
    manifest = json.dumps(ray_job("thief", "true", runtimeEnvYAML=runtime_env))
    status, message = engineer.api(
        "/actions/create", json.dumps({"namespace": "research", "manifest": manifest})
    )
    assert (status, "is not among the uploaded files" in message) == (400, True)
    assert "thief" not in showcase.research.names("rayjobs")


def test_nor_can_an_upload(engineer):
    def submit(path, content):
        request = {
            "namespace": "research",
            "name": "thief",
            "entrypoint": "true",
            "files": [{"path": path, "bytes": len(content)}],
        }
        return engineer.api("/actions/submit", f"{json.dumps(request)}\n{content}")[1]

    assert "is not among the uploaded files" in submit("requirements.txt", "-r ../kubeconfig")
    assert "cannot be a file of the code" in submit("../kubeconfig", "{}")
