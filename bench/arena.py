"""A new API server for each measurement, with one operator and simulated nodes."""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import operators
from api import ONLY_METADATA, PODS, WRITERS, Api, Object, Watch
from harness.control_plane import ControlPlane
from harness.pods import status_in
from harness.programs import helio
from harness.waiting import until

RUNNING = status_in("Running", podIP="127.0.0.1")
# While a CRD is younger, the API server holds up each creation of its kind for two seconds.
CRD_SETTLING_SECONDS = 5


def objects_of(manifest: Object) -> list[Object]:
    """What an operator makes of it."""
    items: list[Object] = json.loads(
        helio("render", "-", "-o", "json", stdin=json.dumps(manifest).encode()).stdout
    )["items"]
    return items


class Arena(ExitStack):
    def __init__(self, who: str) -> None:
        super().__init__()
        self.who = who
        self.watches: list[Watch] = []

    def __enter__(self) -> "Arena":
        try:
            self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
            plane = self.enter_context(ControlPlane(self.folder))
            plane.start()
            self.server_pid = plane.processes["kube-apiserver"].process.pid
            self.kubectl = plane.kubectl
            operators.install_crds(self.who, self.kubectl)
            time.sleep(CRD_SETTLING_SECONDS)
            until(lambda: self.kubectl.names("serviceaccount"), "the default service account")
            self.api = Api(self.kubectl)
            if self.who != operators.FLOOR:
                self.start_operator()
                self.operator.wait_until_started()
        except BaseException:
            self.close()
            raise
        return self

    def start_operator(self) -> None:
        self.operator = self.enter_context(closing(operators.Operator(self.who, self.kubectl, self.folder)))

    def server_mebibytes(self) -> float:
        return operators.peak_mebibytes(self.server_pid)

    def watch(self, *arguments: Any) -> Watch:
        self.watches.append(self.enter_context(closing(Watch(self.api, *arguments))))
        return self.watches[-1]

    def report_ready(self, pod: str) -> None:
        try:
            self.api.call("PATCH", f"{PODS}/{pod}/status", {"status": RUNNING})
        except (OSError, RuntimeError) as failure:
            for watch in self.watches:
                watch.fail(failure)

    def watch_pods(self, *, run_them: bool) -> Watch:
        """Has each Pod's cluster. Running one is to report it ready at once; `self.ready` has those calls."""
        kubelets = ThreadPoolExecutor(WRITERS)
        self.callback(kubelets.shutdown, cancel_futures=True)
        seen: set[str] = set()
        self.ready: list[Any] = []

        def view(pod: Object) -> str:
            name = pod["metadata"]["name"]
            if run_them and name not in seen:
                seen.add(name)
                self.ready.append(kubelets.submit(self.report_ready, name))
            return str(pod["metadata"].get("labels", {}).get("ray.io/cluster"))

        return self.watch(PODS, view, ONLY_METADATA)
