"""With no kubeconfig, helio ui shows the runs on this machine."""

from playwright.sync_api import expect

from harness.browser import Visit, running_browser
from harness.console_pages import card, confirm, log_of, open_action, open_tab, row, state_of
from harness.programs import HELIO


def test_a_local_run_is_followed_replayed_and_deleted(host):
    console = host.start([HELIO, "ui", "--no-browser"])
    console.wait_for("#key=")
    with running_browser(host.folder, host.enter) as browser:
        visit = Visit(browser, console.stdout.split("/#")[0])
        page = visit.page
        page.goto(console.stdout.strip())
        expect(page.get_by_text("Nothing is running")).to_be_visible()
        (host.folder / "code").mkdir()
        finish = host.folder / "finish"
        script = f"echo so far so good; until [ -e {finish} ]; do sleep 0.2; done; exit 3"
        run = host.start([HELIO, "run", "--name=mine", "--working-dir", host.folder / "code", "--", script])
        row(card(page, "Running"), "mine").get_by_role("link").click()
        open_tab(page, "Logs")
        expect(log_of(page)).to_contain_text("so far so good")
        finish.touch()
        assert run.wait() == 3
        expect(state_of(page)).to_have_text("Failed")
        open_tab(page, "Ray dashboard")
        expect(page.frame_locator("iframe").get_by_text("echo so far so good")).to_be_visible()
        run_id = page.url.split("/")[5]
        confirm(
            open_action(page, "Delete from history"),
            "Delete",
            f"helio history delete {run_id} --yes --on local",
        )
        expect(page.get_by_text("There are no jobs yet")).to_be_visible()
        visit.close()
