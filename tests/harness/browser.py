"""Debian's Chromium, driven by Playwright."""

import shlex
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.programs import ROOT

AXE = ROOT / "web/node_modules/axe-core/axe.min.js"
# The limit only keeps a broken test from hanging.
PATIENCE_MS = 240_000
WIDE, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}


@contextmanager
def running_browser(folder, prefix=()):
    """`prefix` is a command that enters the network in which it is to run."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    # A snap has a /tmp of its own, and so cannot use the profile that Playwright makes.
    if not program or program.startswith("/snap/"):
        pytest.skip("the console's tests need chromium or google-chrome on PATH, and not as a snap")
    launcher = folder / "chromium"
    words = [*map(str, prefix), program]
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    launcher.chmod(0o755)
    expect.set_options(timeout=PATIENCE_MS)
    # No name resolves, so the browser's own services reach nobody.
    rules = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE 10.*"
    with sync_playwright() as playwright:
        flags = ["--no-proxy-server", "--disable-quic", f"--host-resolver-rules={rules}"]
        browser = playwright.chromium.launch(executable_path=launcher, args=flags)
        yield browser
        browser.close()


class Visit:
    """One user's browser at a console. It notes what no page of the console may ever do."""

    def __init__(self, browser, origin):
        self.origin, self.faults = origin, []
        self.context = browser.new_context(base_url=origin, viewport=WIDE, ignore_https_errors=True)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.new_page()

    def new_page(self):
        page = self.context.new_page()
        page.on(
            "dialog", lambda dialog: (self.faults.append(f"a script ran: {dialog.message}"), dialog.dismiss())
        )
        page.on(
            "pageerror", lambda error: "/assets/" in (error.stack or "") and self.faults.append(error.stack)
        )
        page.on("console", self.note_message)
        page.on("request", self.note_request)
        return page

    def note_message(self, message):
        is_ours = message.location["url"].startswith(self.origin) and "/ray/" not in message.location["url"]
        if is_ours and any(words in message.text for words in ("Content Security Policy", "Trusted")):
            self.faults.append(message.text)

    def note_request(self, request):
        is_foreign = urlsplit(request.url).netloc not in ("", urlsplit(self.origin).netloc)
        if is_foreign and not request.is_navigation_request() and request.frame.url.startswith(self.origin):
            self.faults.append(f"it loads {request.url}")

    def api(self, path, body=None):
        """Calls the server as the console's own script does. Returns the status and the text."""
        script = """async ([path, body]) => {
            const headers = {"X-Heliostat-Proof": localStorage.getItem("heliostat-proof") ?? "none"};
            const reply = await fetch("/api" + path, {method: body === null ? "GET" : "POST", headers, body});
            return [reply.status, await reply.text()];
        }"""
        return tuple(self.page.evaluate(script, [path, body]))

    def accessibility_faults(self):
        self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run(document, {iframes: false, resultTypes: ['violations']})")
        return [
            f"{one['id']}: {node['html'][:200]} {node['failureSummary']}"
            for one in found["violations"]
            if one["impact"] in ("serious", "critical")
            for node in one["nodes"][:3]
        ]

    def close(self):
        self.context.close()
        assert self.faults == []
