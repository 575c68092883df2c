"""The web console in Chromium, with many clusters, many past runs and many tabs."""

import re
import subprocess
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import psutil

from api import CLUSTERS
from arena import Arena
from harness.background import Background
from harness.browser import Visit, running_browser
from harness.control_plane import free_ports
from harness.programs import HELIO, ROOT
from harness.waiting import until
from history import write_history
from operators import OURS
from results import Results
from scale import cluster

COUNT, TABS, REPEATS = 2000, 50, 9
LONG_LOG = f"/runs/default/run-{0:012x}/logs"
# Resolves with the time at which the page first has this text, in milliseconds since 1970.
WHEN_SHOWN = """text => new Promise(resolve => {
    const look = () => document.querySelector("tbody")?.textContent.includes(text)
        ? resolve(Date.now()) : requestAnimationFrame(look);
    look();
})"""
SCROLL = """async () => {
    const log = document.querySelector(".log"), frames = [];
    const next = () => new Promise(requestAnimationFrame);
    for (let last = await next(); frames.length < 300; ) {
        log.scrollTop -= 10;
        const now = await next();
        frames.push(now - last);
        last = now;
    }
    return frames.sort((a, b) => a - b)[285];
}"""


def fill(arena: Arena) -> None:
    """Clusters of a head and a worker, which are never scheduled. Each is therefore diagnosed in full."""
    pods = arena.watch_pods(run_them=False)
    arena.api.create_all(cluster(f"c{number}", 2) for number in range(COUNT))
    pods.until(lambda found: len(found) == 2 * COUNT)
    arena.operator.wait_until_quiet()


def watches(arena: Arena) -> int:
    counts = re.findall(
        r'^apiserver_longrunning_requests{.*verb="WATCH".*} (\d+)',
        arena.kubectl("get", "--raw", "/metrics"),
        re.M,
    )
    return sum(map(int, counts))


def milliseconds_to_list(visit: Any, address: str, text: str) -> float:
    page = visit.new_page()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    start = time.time()
    page.goto(address, wait_until="commit")
    shown: float = page.evaluate(WHEN_SHOWN, text)
    page.close()
    return shown - 1000 * start


def milliseconds_to_change(arena: Arena, page: Any, name: str) -> float:
    manifest = cluster(name, 2)
    manifest["spec"]["suspend"] = True
    start = time.time()
    arena.api.call("POST", CLUSTERS, manifest)
    shown: float = page.evaluate(WHEN_SHOWN, name)
    return shown - 1000 * start


def measure(results: Results, arena: Arena, visit: Any, place: str, server: Background) -> None:
    def add(measure: str, value: float) -> None:
        results.add(f"The console {place}: {measure}", OURS, value)

    page, process = visit.page, psutil.Process(server.process.pid)
    page.goto("/clusters")
    page.evaluate(WHEN_SHOWN, "of 2")
    for number in range(REPEATS):
        add("the list of clusters is on screen, ms", milliseconds_to_list(visit, "/clusters", "of 2"))
        if place == "in the cluster":
            add("the list of jobs is on screen, ms", milliseconds_to_list(visit, "/jobs", "job-99999"))
            add(
                "a search of all jobs is on screen, ms",
                milliseconds_to_list(visit, "/jobs?search=job-77", "job-77999"),
            )
        add("a change is on screen, ms", milliseconds_to_change(arena, page, f"{place[:2]}-one-{number}"))
    before = watches(arena)
    tabs = [visit.new_page() for _ in range(TABS - 1)]
    for tab in tabs:
        tab.goto("/clusters")
        tab.evaluate(WHEN_SHOWN, "of 2")
    add(f"more watches with {TABS} tabs than with one", watches(arena) - before)
    add(
        "peak memory, MiB",
        int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) / 1024,
    )
    for tab in tabs:
        tab.close()


def in_the_cluster(results: Results, arena: Arena, browser: Any) -> None:
    folder, (port,) = arena.folder, free_ports(1)
    write_history(folder / "store", "default." + arena.kubectl.get("namespace", "default")["metadata"]["uid"])
    flags = [f"--{name}={folder}/{name}" for name in ("store", "index-dir", "scratch-dir")]
    flags += ["--api-addr=127.0.0.1:0", "--metrics-addr=127.0.0.1:0", f"--console-addr=127.0.0.1:{port}"]
    command = [HELIO, "recorder", f"--kubeconfig={arena.kubectl.kubeconfig}", *flags]
    with closing(Background(command, folder, "recorder")) as recorder:
        recorder.wait_for("Recording")
        visit = Visit(browser, f"http://127.0.0.1:{port}")
        visit.page.goto("/")
        token = arena.kubectl("config", "view", "--raw", "-o", "jsonpath={.users[0].user.token}")
        visit.page.get_by_label("Kubernetes token").fill(token)
        visit.page.keyboard.press("Enter")
        visit.page.get_by_role("heading", name="Overview").wait_for()
        until(lambda: "rebuilt" not in visit.api("/lists/RayJob")[1], "the index")
        # A recorder that has just started opens a run for each cluster.
        until(lambda: psutil.Process(recorder.process.pid).cpu_percent(3) < 60, "the recorder to settle", 900)
        measure(results, arena, visit, "in the cluster", recorder)
        visit.page.goto(LONG_LOG)
        visit.page.locator(".line span").first.wait_for()
        results.add(
            "The console: 95% of frames while a log of 16 million lines scrolls, ms",
            OURS,
            visit.page.evaluate(SCROLL),
        )
        visit.close()


def from_helio_ui(results: Results, arena: Arena, browser: Any) -> None:
    command = [HELIO, "ui", "--no-browser", f"--kubeconfig={arena.kubectl.kubeconfig}"]
    with closing(Background(command, arena.folder, "ui")) as server:
        start = time.time()
        server.wait_for("#key=")
        origin, key = server.stdout.strip().split("/#")
        visit = Visit(browser, origin)
        visit.page.goto(f"/clusters#{key}")
        results.add(
            "The console of helio ui: from its start to the first list, ms",
            OURS,
            visit.page.evaluate(WHEN_SHOWN, "of 2") - 1000 * start,
        )
        measure(results, arena, visit, "of helio ui", server)
        visit.close()


def console(results: Results, _runs: int) -> None:
    scripts = (ROOT / "build/web/assets").glob("*.js")
    compressed = sum(len(subprocess.check_output(["gzip", "-9c", script])) for script in scripts)
    results.add("The console: all its scripts, compressed, KiB", OURS, compressed / 1024)
    with Arena(OURS) as arena, running_browser(arena.folder) as browser:
        fill(arena)
        in_the_cluster(results, arena, browser)
        from_helio_ui(results, arena, browser)
