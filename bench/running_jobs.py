"""What it costs to follow 1,000 jobs.

One stand-in on loopback answers for all their dashboards. KubeRay dials Services by name, so cannot reach it.
"""

import asyncio
import json
import re
import threading
import time
from contextlib import suppress

from api import JOBS, Watch
from arena import Arena
from harness.control_plane import free_ports
from harness.manifests import cluster_spec, group, ray_job
from operators import OURS
from results import Results

COUNT = 1000
# Until the polls have slowed to their steady pace.
SETTLING_SECONDS = 70
MEASURED_SECONDS = 20


class Dashboard:
    def __init__(self) -> None:
        (self.port,) = free_ports(1)
        self.statuses: dict[str, str] = {}
        threading.Thread(target=asyncio.run, args=[self.serve()], daemon=True).start()

    async def serve(self) -> None:
        server = await asyncio.start_server(self.converse, "127.0.0.1", self.port, backlog=COUNT)
        await server.serve_forever()

    def answer(self, path: str, body: bytes) -> dict[str, str]:
        if path == "/api/version":
            return {"session_name": "simulated"}
        name = json.loads(body)["submission_id"] if body else path.rsplit("/", 1)[1]
        if body:
            self.statuses[name] = "RUNNING"
        return {"submission_id": name, "status": self.statuses[name]} if name in self.statuses else {}

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, OSError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                body = await reader.readexactly(sum(map(int, re.findall(r"(?i)content-length: (\d+)", head))))
                answer = self.answer(head.split()[1], body)
                text = json.dumps(answer)
                status = f"HTTP/1.1 {200 if answer else 404} -"
                writer.write(f"{status}\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode())
        writer.close()


def seconds_to_notice_the_end(dashboard: Dashboard, jobs: Watch, name: str) -> float:
    start, dashboard.statuses[name] = time.monotonic(), "SUCCEEDED"
    return jobs.until(lambda found: found[name] == "SUCCEEDED") - start


def running_jobs(results: Results, _runs: int) -> None:
    dashboard = Dashboard()
    spec = cluster_spec(head=group(rayStartParams={"dashboard-port": str(dashboard.port)}))
    names = [f"j{number}" for number in range(COUNT)]
    with Arena(OURS) as arena:
        arena.watch_pods(run_them=True)
        jobs = arena.watch(JOBS, lambda job: job.get("status", {}).get("jobStatus"))
        arena.api.create_all(
            ray_job(name, "true", spec, submissionMode="HTTPMode", jobId=name) for name in names
        )
        jobs.until(lambda found: list(found.values()).count("RUNNING") == COUNT)
        time.sleep(SETTLING_SECONDS)
        before = arena.operator.cpu_seconds()
        time.sleep(MEASURED_SECONDS)
        results.add(
            "1,000 running jobs: CPU, % of a core",
            OURS,
            (arena.operator.cpu_seconds() - before) * 100 / MEASURED_SECONDS,
        )
        results.add("1,000 running jobs: peak memory, MiB", OURS, arena.operator.mebibytes())
        for name in names[:: COUNT // 9]:
            seconds = seconds_to_notice_the_end(dashboard, jobs, name)
            results.add("A long job: from its end to its status, s", OURS, seconds)
