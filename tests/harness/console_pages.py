"""The parts of the console's pages, found by their roles as a screen reader finds them."""

from playwright.sync_api import expect


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def row(place, name):
    page = getattr(place, "page", place)
    return place.get_by_role("row").filter(has=page.get_by_text(name, exact=True))


def names_in(place):
    return place.locator("td.main a")


def open_tab(page, title):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=title).click()


def state_of(page):
    return page.locator(".page-header .badge")


def log_of(page):
    return page.get_by_role("group", name="Lines of the log")


def open_action(page, title):
    page.locator(".page-header").get_by_role("button", name=title, exact=True).click()
    return page.locator(".modal")


def confirm(dialog, button, command):
    """Checks the command that the dialog shows, and carries it out."""
    expect(dialog.get_by_role("group", name="Command")).to_have_text(command)
    dialog.get_by_role("button", name=button, exact=True).click()
    expect(dialog.get_by_role("button", name="Working…")).to_have_count(0)
    assert dialog.get_by_role("alert").all_inner_texts() == []
    expect(dialog).to_have_count(0)


def downloaded(page, link):
    with page.expect_download() as waiting:
        link.click()
    return waiting.value.suggested_filename, waiting.value.path().read_bytes()
