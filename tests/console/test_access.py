"""Who gets in, and what each may see and do."""

import json
import re
import signal
import subprocess

import pytest
from playwright.sync_api import expect

from harness.console_pages import card, confirm, log_of, names_in, open_action, open_tab, row, state_of
from harness.manifests import cluster_spec, ray_cluster, ray_job
from harness.user import User
from harness.waiting import until


@pytest.fixture
def sign_on(visit, showcase):
    def start(name, address="/"):
        showcase.research.attempt("create", "rolebinding", name, "--clusterrole=view", f"--user=oidc:{name}")
        one = visit()
        one.page.goto(address)
        one.page.get_by_role("button", name="Log in with single sign-on").click()
        one.page.get_by_placeholder("Enter any login").fill(name)
        one.page.get_by_placeholder("and password").fill("any")
        one.page.get_by_role("button", name="Sign-in").click()
        one.page.get_by_role("button", name="Continue").click()
        expect(one.page.get_by_text(f"oidc:{name}")).to_be_visible()
        return one

    return start


def curl(showcase, address, *options):
    """Returns the status."""
    command = ["curl", "--noproxy", "*", "-s", "-o", "/dev/null", "-w", "%{http_code}", address, *options]
    return int(subprocess.check_output([*showcase.cluster.prefix, *command]))


def test_a_login_through_oidc_returns_to_its_page_and_a_logout_ends_it(sign_on, showcase):
    one = sign_on("grace", "/jobs?state=failed")
    expect(one.page).to_have_url(f"{one.origin}/jobs?state=failed")
    expect(row(one.page, "train")).to_be_visible()
    (cookie,) = one.context.cookies(f"{one.origin}/api/")[-1:]
    assert (cookie["name"], cookie["httpOnly"], cookie["sameSite"]) == ("heliostat", True, "Strict")
    proof = ["-H", "X-Heliostat-Proof: " + one.page.evaluate("localStorage['heliostat-proof']")]
    sent = ["-H", f"Cookie: heliostat={cookie['value']}"]
    session, logout = f"{one.origin}/api/session", f"{one.origin}/api/logout"
    assert [curl(showcase, session, *half) for half in ([], proof, sent, proof + sent)] == [
        401,
        401,
        401,
        200,
    ]
    assert curl(showcase, logout, *sent, "-d", "{}") == 403
    assert curl(showcase, logout, *sent, *proof, "-H", "Sec-Fetch-Site: same-site", "-d", "{}") == 403

    other = one.new_page()
    other.goto("/clusters")
    expect(row(other, "notebook")).to_be_visible()
    one.page.get_by_role("button", name="Log out").click()
    for page in (one.page, other):
        expect(page.get_by_label("Kubernetes token")).to_be_visible()
    assert curl(showcase, session, *proof, *sent) == 401


def test_a_code_from_another_login_and_a_wrong_token_are_refused(visit):
    page = visit().page
    page.goto("/login/callback?code=stolen&state=theirs")
    expect(page.get_by_role("alert")).to_contain_text("not started in this browser")
    page.get_by_label("Kubernetes token").fill("guess")
    page.get_by_role("button", name="Log in with the token").click()
    expect(page.get_by_text("Kubernetes does not accept this token")).to_be_visible()


def test_a_token_is_renewed_if_the_provider_allows_and_otherwise_the_session_expires(sign_on, provider):
    renewed, expiring = sign_on("brief"), sign_on("brief-once", "/clusters")
    expect(expiring.page.get_by_text("Your session has ended")).to_be_visible()
    expect(expiring.page.get_by_text("notebook")).to_have_count(0)
    assert expiring.api("/lists/RayCluster")[0] == 401
    assert "granted refresh_token" in provider.stdout
    renewed.page.goto("/clusters/research/notebook")
    expect(state_of(renewed.page)).to_have_text("Running")


def test_a_user_with_one_namespace_sees_nothing_of_the_others(engineer, showcase):
    page, messages = engineer.page, []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: messages.append(text)))
    page.goto("/")
    expect(names_in(card(page, "GPUs now"))).to_have_text(["research"])
    expect(card(page, "GPUs over time")).to_contain_text("research held")
    expect(page.get_by_label("Namespace").get_by_role("option")).to_have_text(["All namespaces", "research"])
    assert "vision" not in page.content()
    for kubectl in (showcase.vision, showcase.research):
        kubectl.apply(ray_cluster("told", cluster_spec(suspend=True)))
    until(lambda: page.evaluate("true") and "research/RayCluster/told" in "".join(messages), "the change")
    assert "vision" not in "".join(messages)

    theirs = json.loads(showcase.user("history", "-n", "vision", "-o", "json"))["items"][-1]["id"]
    for path in (
        "/lists/RayJob",
        "/lists/RayJob?namespace=vision&state=failed",
        "/gpus/past?namespace=vision&by=owner",
    ):
        assert not re.search("linus|pretrain", engineer.api(path)[1])
    for path in ("/objects/vision/RayJob/pretrain", f"/runs/vision/{theirs}", f"/runs/vision/{theirs}/logs"):
        assert engineer.api(path)[0] == 403
    assert engineer.api(f"/runs/research/{theirs}")[0] == 404
    assert engineer.api(f"/runs/research/train/logs/lines?log=../../vision/{theirs}")[0] == 404
    wanted = json.dumps({"namespace": "vision", "kind": "RayCluster", "name": "told"})
    assert engineer.api("/dashboards", wanted)[0] == 403
    assert "forbidden" in engineer.api("/actions/delete", wanted)[1]
    page.goto("/jobs/vision/pretrain")
    expect(page.get_by_text("You may not see this")).to_be_visible()
    for kubectl in (showcase.vision, showcase.research):
        kubectl("delete", "raycluster/told")


def test_a_reader_is_offered_no_action_and_loses_the_console_with_the_account(log_in, showcase):
    reader = log_in("reader", "view", "research")
    page = reader.page
    expect(card(page, "Running")).to_be_visible()
    page.goto("/clusters/research/notebook")
    expect(card(page, "Timeline")).to_be_visible()
    expect(page.locator(".page-header .buttons > *")).to_have_count(0)
    assert json.loads(reader.api("/rights")[1]) == {"maySubmit": False}
    assert (
        "forbidden"
        in reader.api(
            "/actions/suspend",
            json.dumps({"namespace": "research", "kind": "RayCluster", "name": "notebook"}),
        )[1]
    )
    showcase.home("delete", "serviceaccount/reader")
    expect(page.get_by_text("Your session has ended")).to_be_visible()


def test_only_its_own_login_renews_a_dashboards_pass(engineer, admin):
    def ask(visit, **held):
        wanted = {"namespace": "research", "kind": "RayCluster", "name": "notebook", **held}
        return json.loads(visit.api("/dashboards", json.dumps(wanted))[1])

    first = ask(engineer)
    assert ask(engineer, **first) == first
    assert ask(admin, **first)["pass"] != first["pass"]


def test_a_row_tells_nothing_of_pods_to_one_who_may_not_list_them(log_in, showcase):
    showcase.cluster("create", "clusterrole", "jobs-only", "--verb=get,list", "--resource=rayjobs.ray.io")
    lister = log_in("lister", "jobs-only", "vision")
    (item,) = json.loads(lister.api("/lists/RayJob?namespace=vision")[1])["items"]
    assert (item["name"], item["state"]) == ("pretrain", "waiting")
    assert not item.keys() & {"cause", "reason", "pods", "gpus"}


def start_console(user, *flags, **options):
    command = user.start("ui", *flags, **options)
    command.wait_for("#key=")
    return command, *command.stdout.strip().split("/#")


def test_helio_ui_admits_only_the_key_and_checks_the_host(visit, showcase, tmp_path):
    opener = showcase.user.write("bin/xdg-open", f'#!/bin/sh\necho "$1" >{tmp_path}/link\n')
    opener.chmod(0o755)
    command, origin, key = start_console(showcase.user, path=opener.parent)
    stranger = visit(origin)
    stranger.page.goto("/")
    expect(stranger.page.get_by_text("It holds the key")).to_be_visible()
    assert stranger.api("/overview")[0] == 401
    assert curl(showcase, origin, "-H", "Host: rebound.example") == 403
    # Other users of the machine can see this link among the browser's arguments.
    link = until(
        lambda: (tmp_path / "link").exists() and (tmp_path / "link").read_text().strip(), "the browser"
    )
    opened = visit(origin)
    opened.page.goto(link)
    expect(row(opened.page, "pretrain")).to_be_visible()
    expect(opened.page).to_have_url(f"{origin}/")
    stranger.page.goto(link)
    expect(stranger.page.get_by_role("alert")).to_contain_text("used up")
    stranger.page.goto(f"/jobs/research/train/logs#{key}")
    expect(log_of(stranger.page)).to_contain_text("the loss is NaN")
    assert command.interrupt() == 0


def test_helio_ui_needs_no_recorder_nor_a_list_of_namespaces(visit, showcase, tmp_path):
    kubectl = showcase.research
    kubectl.attempt("create", "rolebinding", "solo", "--clusterrole=edit", "--user=solo")
    # Without this, nobody can find the recorder.
    binding = showcase.cluster.get("clusterrolebinding/heliostat-history-caller")
    showcase.cluster("delete", "clusterrolebinding/heliostat-history-caller")
    kubectl.apply(
        ray_job(
            "live",
            "echo from the head; sleep 3600",
            clusterSelector={"ray.io/cluster": "notebook"},
            submissionMode="HTTPMode",
        )
    )
    try:
        with User(kubectl, tmp_path) as user:
            _, origin, key = start_console(user, "--no-browser", "--as=solo")
            page = visit(origin).page
            page.goto(f"/#{key}")
            expect(page.get_by_text("Past runs are missing")).to_be_visible()
            expect(row(card(page, "Sitting idle"), "notebook")).to_contain_text("2 of 2")
            expect(card(page, "Stuck")).to_have_count(0)
            card(page, "Running").get_by_role("link", name="live").click()
            open_tab(page, "Logs")
            expect(log_of(page)).to_contain_text("from the head")
            confirm(
                open_action(page, "Delete"),
                "Delete",
                "helio delete rayjob/live --yes -n research --as=solo --context=testbed",
            )
            expect(names_in(page)).to_have_text(["train"])
    finally:
        del binding["metadata"]["resourceVersion"], binding["metadata"]["uid"]
        showcase.cluster.apply(binding)


def test_it_says_when_its_connection_is_lost_and_recovers(visit, showcase):
    command, origin, key = start_console(showcase.user, "--no-browser")
    page = visit(origin).page
    page.clock.install()
    page.goto(f"/clusters#{key}")
    expect(row(page, "notebook")).to_be_visible()
    command.send(signal.SIGSTOP)
    showcase.vision.apply(ray_cluster("meanwhile", cluster_spec(suspend=True)))
    lost = page.get_by_text("The connection to the console is lost")
    until(lambda: page.clock.run_for(30_000) or lost.is_visible(), "the page to notice")
    expect(row(page, "notebook")).to_be_visible()
    command.resume()
    expect(row(page, "meanwhile")).to_be_visible()
    expect(lost).to_have_count(0)
    showcase.vision("delete", "raycluster/meanwhile")
    command.interrupt()
