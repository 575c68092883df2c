"""Checks what each folder of src/ includes against docs/architecture.md, and two rules on coroutines."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# A folder may also use whatever these may use.
MAY_USE = {
    "base": [],
    "model": ["base"],
    "layout": ["model"],
    "render": ["layout"],
    "plan": ["render"],
    "akash": ["layout"],
    "inspect": ["plan", "akash"],
    "os": ["base"],
    "net": ["os"],
    "kube": ["net"],
    "ray": ["net"],
    "store": ["net"],
    "akash_api": ["akash", "net"],
    "history": ["inspect", "ray", "store"],
    "operator": ["plan", "kube", "ray"],
    "takeover": ["operator"],
    "preview": ["operator"],
    "webhook": ["render", "kube"],
    "remote": ["history", "kube"],
    "run": ["history"],
    "run/address": ["run"],
    "run/kubernetes": ["run/address", "remote"],
    "run/lease": ["run", "akash_api"],
    "run/local": ["run"],
    "console": ["remote", "preview"],
    "recorder": ["run", "console"],
    "server": ["remote"],
    "demo": ["cli"],
    "cli": [
        "takeover",
        "preview",
        "recorder",
        "run/kubernetes",
        "run/lease",
        "run/local",
        "server",
        "webhook",
    ],
}
MAX_FILES_IN_A_FOLDER = 25
PURE = {"base", "model", "layout", "render", "plan", "akash", "inspect"}
IMPURE = re.compile(
    r"#include <(boost/asio|spdlog|sys/|filesystem|fstream|iostream|cstdio|random|thread|unistd)"
    r"|\bgetenv\b|_clock::now\b"
)
ONLY_ON_ONE_KERNEL = re.compile(
    r"#include <(linux/|sys/(epoll|eventfd|inotify|prctl|signalfd|sysinfo|vfs)|sched|nss|malloc)"
    r'|"/(proc|sys)/|\b(\w+_np|pipe2|accept4|execvpe|getrandom|TCP_KEEPIDLE|SOCK_CLOEXEC)\b'
)
AWAITS_IN_CONDITION = re.compile(r"\b(if|while|for|switch) \(([^()]|\([^()]*\))*co_await")
CHOICE_IN_AWAIT = re.compile(r"co_await [^;]* \? [^;]*\w\(")
NAMES_A_KIND = re.compile(
    r'\bk?Ray(Cluster|Job|Service|CronJob|ClusterPool)\b|"(model|plan)/(cluster|job|service|cron_job|pool)/'
)
# Each target in run/ is a layer of its own.
LAYER = r"run/\w+(?=/)|\w+"
INCLUDE = re.compile(rf'#include ["<]({LAYER})/(\w*)')


def reachable(folder: str) -> set[str]:
    return {folder}.union(*map(reachable, MAY_USE[folder]))


def fault_in(line: str, folder: str, name: str = "") -> str:
    if ONLY_ON_ONE_KERNEL.search(line) and name not in ("linux.cc", "macos.cc"):
        return "what only one kernel has belongs in a linux.cc or macos.cc under os/"
    if folder in PURE and IMPURE.search(line):
        return f"{folder} may do no I/O and read no clock or environment"
    if AWAITS_IN_CONDITION.search(line):
        return "GCC 12 miscompiles co_await in a condition; name its result first"
    if CHOICE_IN_AWAIT.search(line):
        return "inside co_await, GCC 12 makes the calls of both arms of ?:; name its result first"
    if folder == "operator" and NAMES_A_KIND.search(line):
        return "the operator names no kind; put this in the kind's Controller"
    included = INCLUDE.match(line)
    if not included:
        return ""
    if included[1] in MAY_USE and included[1] not in reachable(folder):
        return f"{folder} may not use {included[1]}"
    if included[1] in {"render", "plan"} and folder in {"run", "run/lease", "run/local", "run/address"}:
        return f"{folder} may not use {included[1]}, which is for Kubernetes"
    if included[1] in {"grpcpp", "google", "proto"} and folder != "server":
        return "only server may include gRPC and protobuf, so that helio stays small"
    if included.groups() == ("boost", "beast") and folder != "net":
        return "only net may include Beast"
    if included[2] == "internal" and included[1] != folder:
        return f"{included[1]}/internal is private to {included[1]}"
    return ""


def faults(source: Path) -> Iterator[str]:
    for parent, count in Counter(file.parent for file in source.rglob("*.*")).items():
        if count > MAX_FILES_IN_A_FOLDER and parent.name != "__pycache__":
            yield f"{parent} has {count} files; move some into a subfolder"
    for file in sorted([*source.rglob("*.h"), *source.rglob("*.cc")]):
        folder = re.findall(LAYER, file.relative_to(source).as_posix())[0]
        if folder not in MAY_USE:
            yield f"{file}: {folder} has no place in the architecture"
            continue
        for number, line in enumerate(file.read_text().splitlines(), start=1):
            if fault := fault_in(line, folder, file.name):
                yield f"{file}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
