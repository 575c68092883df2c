"""Logs, and Ray's own dashboard."""

import re

from playwright.sync_api import expect

from harness.console_pages import confirm, downloaded, log_of, open_action, open_tab, row, state_of
from harness.showcase import MARKUP
from harness.waiting import until

MILLION = """
import os, sys, time
sys.stdout.writelines(f"step {number} of a million\\n" for number in range(1, 1_000_001))
sys.stdout.write("10%\\r100%\\n")
sys.stdout.flush()
while not os.path.exists("/tmp/go-on"):
    time.sleep(0.1)
print("a late line", flush=True)
time.sleep(3600)
"""


def line(page, text):
    return log_of(page).locator(".line", has_text=text)


def test_a_log_has_colours_and_is_searched_across_nodes(engineer):
    page = engineer.page
    page.goto("/jobs/research/train/logs?line=1")
    expect(line(page, "50,000 examples")).to_contain_text(MARKUP)
    expect(line(page, "50,000 examples").locator(".ansi-green")).to_have_text("loaded")
    page.get_by_role("searchbox").fill("EPOCH 2: loss")
    matches = page.get_by_role("region", name="Matches").get_by_role("link")
    expect(matches).to_have_text(
        [re.compile("^Output of the job"), re.compile("^train-.*-worker-.*loss 0.500$")]
    )
    matches.last.click()
    page.reload()
    expect(log_of(page).locator(".marked")).to_have_text(re.compile(r"^\d+epoch 2: loss 0.500$"))
    name, text = downloaded(page, page.get_by_role("link", name="Download"))
    assert name.startswith("worker-")
    assert b"epoch 3: loss 0.333\n" in text


def test_a_million_lines_are_followed_and_their_job_is_stopped(engineer, showcase):
    page, user = engineer.page, showcase.user
    user.enter_project(million=MILLION)
    user(
        "job",
        "submit",
        "--cluster-name=notebook",
        "--submission-id=chatty",
        "--working-dir=.",
        "--no-wait",
        "--",
        "python million.py",
    )
    page.goto("/clusters/research/notebook")
    row(page, "chatty").get_by_role("link").click()
    open_tab(page, "Logs")
    expect(line(page, "100%")).to_be_in_viewport()
    expect(line(page, "100%")).not_to_contain_text("10%")
    user("exec", "notebook", "--", "touch", "/tmp/go-on")
    expect(line(page, "a late line")).to_be_in_viewport()
    assert log_of(page).locator(".line").count() < 200

    log_of(page).press("Home")
    expect(page.get_by_role("button", name="Follow")).to_have_attribute("aria-pressed", "false")
    first = line(page, "step 1 of")
    first.get_by_role("link").click()
    before = int(re.search(r"line=(\d+)", page.url)[1]) - 1
    page.goto(re.sub(r"line=\d+", f"line={before + 777_777}", page.url))
    expect(log_of(page).locator(".marked")).to_have_text(f"{before + 777_777}step 777777 of a million")
    expect(log_of(page).locator(".marked")).to_be_in_viewport()
    assert (
        downloaded(page, page.get_by_role("link", name="Download"))[1].count(b" of a million\n") == 1_000_000
    )

    confirm(
        open_action(page, "Stop"),
        "Stop",
        "helio job stop chatty --no-wait --cluster-name notebook -n research",
    )
    expect(state_of(page)).to_have_text("Stopped")


def dashboard_frame(page):
    expect(page.frame_locator("iframe").get_by_text("Recent jobs")).to_be_visible()
    return page.frames[1]


def test_a_live_dashboard_needs_no_token_and_has_neither_our_origin_nor_our_cookies(engineer, showcase):
    page = engineer.page
    assert showcase.user("get", "token", "notebook").strip()
    requests = []
    page.on("request", lambda request: "/ray/" in request.url and requests.append(request))
    page.goto("/clusters/research/notebook")
    open_tab(page, "Ray dashboard")
    frame = dashboard_frame(page)
    frame.get_by_role("link", name="Cluster", exact=True).click()
    expect(frame.get_by_text("(Head)")).to_be_visible()
    expect(page).to_have_url(re.compile("page=%2Fcluster"))
    assert not any("cookie" in request.all_headers() for request in requests[:5])
    assert frame.evaluate("origin") == "null"
    reads = "path => fetch(path, {credentials: 'include'}).then(reply => reply.status, () => 'blocked')"
    assert frame.evaluate(reads, "/api/session") == "blocked"
    assert (
        frame.evaluate("() => { try { return parent.document.title } catch { return 'blocked' } }")
        == "blocked"
    )
    assert (
        frame.evaluate("fetch('api/jobs/', {method: 'POST', body: '{}'}).then(reply => reply.status)") == 405
    )

    alone = engineer.new_page()
    alone.goto(frame.url)
    assert alone.evaluate("origin") == "null"
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("Kubernetes token")).to_be_visible()
    assert alone.reload().status == 404


def test_the_dashboard_of_a_cluster_that_is_gone_is_replayed(engineer, showcase):
    page = engineer.page
    until(
        lambda: (
            not any(name.startswith("train-") and "head" in name for name in showcase.research.names("pods"))
        ),
        "its head to go",
    )
    page.goto("/jobs/research/train/dashboard")
    expect(page.get_by_text("Replayed from the history")).to_be_visible()
    frame = dashboard_frame(page)

    def shows(*texts):
        for text in texts:
            expect(frame.get_by_text(text).first).to_be_visible()

    def go_to(title):
        frame.get_by_role("link", name=title, exact=True).first.click()

    go_to("Jobs")
    frame.get_by_role("row").filter(has_text="python train.py --rate 0.1").get_by_role("link").first.click()
    shows("Finished: ", "Failed: 1", "loaded 50,000 examples")
    frame.get_by_text("Task Table").click()
    frame.get_by_role("row").filter(has_text="FAILED").get_by_role("link").first.click()
    frame.get_by_role("tab", name="stdout").click()
    shows("epoch 3: loss 0.333")
    expect(frame.get_by_text("epoch 2: loss")).to_have_count(0)
    go_to("Actors")
    frame.get_by_role("row").filter(has_text="Tracker").get_by_role("link").first.click()
    frame.get_by_role("tab", name="stdout").click()
    shows("tracked epoch 2")
    go_to("Cluster")
    frame.get_by_role("row").filter(has_text="(Head)").get_by_role("link").first.click()
    shows(re.compile("train-.*-head"))
    go_to("Logs")
    frame.get_by_role("link", name=re.compile("Node ID")).first.click()
    go_to("raylet.out")
    shows("raylet")
    page.reload()
    expect(page.frame_locator("iframe").get_by_text("node_manager.cc").first).to_be_visible()
