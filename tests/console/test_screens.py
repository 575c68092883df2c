"""What each screen shows."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, WIDE
from harness.console_pages import card, downloaded, names_in, open_action, open_tab, row, state_of
from harness.manifests import cluster_spec, ray_cluster
from harness.showcase import MARKUP, PAST_JOBS


def test_the_overview_says_what_is_stuck_and_who_holds_the_gpus(admin, showcase):
    page = admin.page
    for name in ("pretrain", "labelling"):
        cause = showcase.user("why", name, "-n", "vision").splitlines()[1]
        expect(row(card(page, "Stuck"), name)).to_contain_text(cause[:200])
    expect(row(card(page, "Stuck"), "labelling")).to_contain_text(MARKUP)
    expect(row(card(page, "Failed in 24 hours"), "train")).to_contain_text("the loss is NaN")
    expect(row(card(page, "Running"), "chat")).to_contain_text("service")

    def amounts(name):
        return row(card(page, "GPUs now"), name).locator("td.number")

    expect(amounts("research")).to_have_text(["0", "2", "0"])
    expect(amounts("vision")).to_have_text(["–", "0", "16"])  # noqa: RUF001
    expect(row(card(page, "Sitting idle"), "notebook")).to_contain_text("2 of 2")
    expect(card(page, "GPUs over time")).to_contain_text("vision held")
    page.get_by_label("Group GPUs").select_option("owner")
    page.reload()
    expect(amounts("grace")).to_have_text(["0", "2", "0"])
    expect(card(page, "GPUs over time")).to_contain_text("linus held")
    page.get_by_role("navigation", name="Counts").get_by_role("link", name="Stuck").click()
    expect(names_in(page)).to_have_count(2)


def test_live_and_past_jobs_are_one_list_and_each_filter_has_an_address(admin):
    page = admin.page
    page.goto("/jobs?namespace=vision")
    expect(names_in(page).first).to_have_text("pretrain")
    expect(names_in(page)).to_have_count(50)
    page.get_by_role("button", name="Next").click()
    expect(names_in(page)).to_have_count(PAST_JOBS + 1 - 50)
    page.get_by_label("State").select_option("failed")
    expect(names_in(page)).to_have_count(9)
    page.get_by_role("searchbox").fill("--SEED 3")
    expect(names_in(page)).to_have_text([re.compile(f"-{number}$") for number in (3, 31, 38)])
    page.get_by_role("button", name="Created").click()
    page.reload()
    expect(names_in(page)).to_have_text([re.compile(f"-{number}$") for number in (38, 31, 3)])
    page.get_by_role("searchbox").fill("100%' OR 1=1 --")
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_role("button", name="Name").click()
    expect(names_in(page).first).to_contain_text("embed-")
    assert (names := names_in(page).all_inner_texts()) == sorted(names)
    # It has an object and a run.
    page.goto("/jobs?search=train.py --rate 0.1")
    expect(names_in(page)).to_have_text(["train"])


def test_a_failed_job_shows_its_cause_first_and_then_all_that_it_left(admin, showcase):
    page, why = admin.page, showcase.user.why("train")
    page.goto("/jobs/research/train")
    expect(state_of(page)).to_have_text("Failed")
    expect(card(page, "Diagnosis")).to_contain_text("the loss is NaN")
    expect(card(page, "Diagnosis")).to_contain_text(why["nextStep"].split(":")[0])
    for moment in ("Queued", "Submitted", "Ended"):
        expect(card(page, "Timeline")).to_contain_text(moment)
    expect(card(page, "Failed tasks")).to_contain_text('raise ValueError("the loss is NaN")')
    open_tab(page, "Resources")
    for title in ("GPUs", "CPUs", "Memory"):
        expect(card(page, title).locator("canvas")).to_be_visible()
    open_tab(page, "Outputs")
    assert downloaded(page, page.get_by_role("link", name="out/model.bin")) == (
        "model.bin",
        bytes(range(256)) * 20_000,
    )
    report = page.get_by_role("link", name="out/report.html")
    assert downloaded(page, report) == ("report.html", b"<script>alert(1)</script>")
    with page.expect_download():
        page.evaluate("address => location.assign(address)", report.get_attribute("href"))
    open_tab(page, "Manifest")
    page.reload()
    expect(page.get_by_role("group", name="Manifest")).to_contain_text(
        "entrypoint: python train.py --rate 0.1"
    )


def test_clusters_services_schedules_and_pools(admin):
    page = admin.page
    page.goto("/clusters")
    page.get_by_role("link", name="notebook").click()
    expect(row(card(page, "Groups"), "gpu")).to_contain_text("1 of 10 to 3")
    open_tab(page, "Pods")
    expect(card(page, "Pods").locator(".badge")).to_have_text(["Ready", "Ready"])
    page.goto("/clusters/vision/labelling/events")
    expect(page.get_by_role("table", name="Events")).to_contain_text("registry.invalid/detector:3")
    page.get_by_role("link", name="Services").click()
    page.get_by_role("link", name="chat").click()
    expect(row(card(page, "Applications"), "greeter")).to_contain_text("RUNNING")
    expect(row(card(page, "Applications"), "Greeter")).to_contain_text("HEALTHY")
    page.get_by_role("link", name="Schedules").click()
    page.get_by_role("link", name="leap-day").click()
    ticks = card(page, "Next ticks").locator("time")
    expect(ticks).to_have_count(5)
    assert all(tick.get_attribute("datetime").endswith("-02-29T02:00:00Z") for tick in ticks.all())
    page.get_by_role("link", name="Pools").click()
    expect(row(page, "small")).to_contain_text("1 of 1")
    page.get_by_role("link", name="small").click()
    expect(names_in(card(page, "Spares"))).to_have_text([re.compile("^small-")])
    page.goto("/clusters/research/absent")
    expect(page.get_by_text("RayCluster absent not found in namespace research")).to_be_visible()


def test_a_change_is_pushed_to_every_tab(admin, showcase):
    """With the pages' own timers stopped, so that polling cannot be what shows it."""
    # A browser allows only six plain requests to a host at once.
    pages = [admin.page, *(admin.new_page() for _ in range(7))]
    admin.context.add_init_script("window.setInterval = () => 0")
    for page in pages:
        page.goto("/clusters?search=pushed")
        expect(page.get_by_text("No clusters match")).to_be_visible()
    showcase.vision.apply(ray_cluster("pushed", cluster_spec(suspend=True)))
    for page in pages:
        expect(row(page, "pushed")).to_contain_text("Suspended")
    showcase.vision("delete", "raycluster/pushed")
    expect(pages[-1].get_by_text("No clusters match")).to_be_visible()


def test_it_works_by_keyboard(admin):
    page, keyboard = admin.page, admin.page.keyboard
    page.goto("/schedules/research/leap-day")
    delete = page.get_by_role("button", name="Delete")
    expect(delete).to_be_visible()
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Tab"):
        keyboard.press(key)
    expect(delete).to_be_focused()
    keyboard.press("Enter")
    expect(page.get_by_role("alertdialog").get_by_role("button", name="Cancel")).to_be_focused()
    keyboard.press("Escape")
    expect(delete).to_be_focused()


# Each screen's address, and a text that shows once it has loaded.
SCREENS = {
    "overview": ("/", "Sitting idle"),
    "jobs": ("/jobs", "pretrain"),
    "no-jobs": ("/jobs?namespace=default", "There are no jobs yet"),
    "job": ("/jobs/research/train", "Failed tasks"),
    "stuck-job": ("/jobs/vision/pretrain", "Warnings"),
    "logs": ("/jobs/research/train/logs?search=loss", "matching line"),
    "resources": ("/jobs/research/train/resources", "Asked for"),
    "outputs": ("/jobs/research/train/outputs", "out/model.bin"),
    "manifest": ("/jobs/research/train/manifest", "rayClusterSpec"),
    "compare": ("/compare?a=research/train&b=vision/pretrain", "From the first manifest"),
    "clusters": ("/clusters", "notebook"),
    "cluster": ("/clusters/research/notebook", "Jobs on this cluster"),
    "pods": ("/clusters/research/notebook/pods", "testbed"),
    "events": ("/clusters/vision/labelling/events", "Last seen"),
    "dashboard": ("/clusters/research/notebook/dashboard", "Ray dashboard"),
    "services": ("/services", "chat"),
    "service": ("/services/research/chat", "HEALTHY"),
    "schedules": ("/schedules", "leap-day"),
    "schedule": ("/schedules/research/leap-day", "There are none yet"),
    "pools": ("/pools", "small"),
    "pool": ("/pools/research/small", "For pool small"),
    "submit": ("/submit?namespace=research", "helio run --on kubernetes"),
    "submit-yaml": ("/submit?namespace=research&from=yaml", "Line "),
    "edit": ("/clusters/research/notebook/edit", "Preview the change"),
    "dialog": ("/clusters/research/notebook", "Scale"),
    "missing": ("/nowhere", "There is no such page"),
}


@pytest.mark.parametrize("name", [*SCREENS, "login"])
def test_each_screen_is_accessible_and_fits_in_both_themes_and_widths(name, log_in, visit):
    """With SCREENSHOTS naming a folder, it also saves a picture of each."""
    one = visit() if name == "login" else log_in("platform", "cluster-admin")
    page = one.page
    address, text = SCREENS.get(name, ("/", "Log in with single sign-on"))
    page.goto(address)
    if name == "submit-yaml":
        page.get_by_role("textbox", name="Manifest").press_sequentially("replica: 1\n")
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()
    if name == "dialog":
        expect(open_action(page, "Scale")).to_contain_text("helio scale cluster")
    if name == "dashboard":
        expect(page.frame_locator("iframe").get_by_text("Recent jobs")).to_be_visible()
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        for width, size in (("wide", WIDE), ("phone", PHONE)):
            page.set_viewport_size(size)
            expect(page.get_by_role("status", name="Loading")).to_have_count(0)
            page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
            if (theme, width) in (("light", "wide"), ("dark", "phone")):
                assert one.accessibility_faults() == [], (theme, width)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{name}-{theme}-{width}.png", full_page=width == "wide")
