"""A RayJob's submitter: submits the job unless Ray has it, then copies its log to stdout.

`ray job submit` would quote the entrypoint anew, so this goes through Ray's client instead.
"""

import asyncio
import json
import os
import signal
import sys
import time
from typing import Any, Callable, TypeVar
from urllib.parse import quote

from ray.job_submission import JobSubmissionClient

PATIENCE_SECONDS = 600
SILENCE_SECONDS = 20
SHORT_LOG_CHARACTERS = 1_000_000
T = TypeVar("T")


def patiently(attempt: Callable[[], T]) -> T:
    """Repeats `attempt` while the dashboard is unreachable or not ready."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return attempt()
        except (OSError, RuntimeError) as error:
            if time.monotonic() > deadline or "status code 4" in str(error):
                raise
            print("Waiting for Ray:", str(error).strip().splitlines()[-1], file=sys.stderr)
            time.sleep(1)


def escaped(job_id: str) -> str:
    """Ray's client puts it into its URLs as it is."""
    return quote(job_id, safe="")


def find_job(client: JobSubmissionClient, job_id: str) -> Any:
    try:
        return client.get_job_info(escaped(job_id))
    except RuntimeError as error:
        if "status code 404" in str(error):
            return None
        raise


def get(client: JobSubmissionClient, path: str) -> Any:
    reply = client._do_request("GET", path)
    reply.raise_for_status()
    return reply.json()


def current_session(client: JobSubmissionClient) -> str:
    """As the operator finds it: a Ray that has no session name is told by the id of its head node."""
    name = get(client, "/api/version").get("session_name")
    if name:
        return str(name)
    heads = get(client, "/api/v0/nodes?filter_keys=is_head_node&filter_predicates=%3D&filter_values=true")
    for node in heads["data"]["result"]["result"]:
        if node["state"] == "ALIVE":
            return str(node["node_id"])
    raise RuntimeError("Ray lists no head node")


def is_intended_session(client: JobSubmissionClient) -> bool:
    """A head that has started anew since may have forgotten that it ran the job."""
    intended = os.environ.get("HELIO_RAY_SESSION")
    return not intended or current_session(client) == intended


def submit_unless_known(client: JobSubmissionClient, request: "dict[str, Any]") -> None:
    try:
        if find_job(client, request["submission_id"]) is None and is_intended_session(client):
            client.submit_job(**request)
    except RuntimeError as error:
        if "already exists" not in str(error):
            raise


async def ends_soon(reading: "asyncio.Future[str]", age: float) -> bool:
    """The younger the job, the more a moment's delay shows."""
    await asyncio.wait([reading], timeout=min(0.1 + age / 50, 3))
    return reading.done()


async def copy_stream(client: JobSubmissionClient, job_id: str, shown: int) -> "tuple[int, bool]":
    """Copies what follows the first `shown` characters. Returns their new count, and whether that is all.

    Ray's stream lingers for seconds after the job, and one that has died says nothing at all. So whenever it
    is quiet, Ray is asked whether the job has ended.
    """
    tail, received = client.tail_job_logs(escaped(job_id)), 0
    began = heard = time.monotonic()
    try:
        while True:
            reading = asyncio.ensure_future(tail.__anext__())
            while not await ends_soon(reading, age=time.monotonic() - began):
                # A long log is not fetched again for the sake of those seconds.
                if received < SHORT_LOG_CHARACTERS or time.monotonic() - heard > SILENCE_SECONDS:
                    job = patiently(lambda: find_job(client, job_id))
                    if job is None or job.status.is_terminal():
                        reading.cancel()
                        return shown, False
            # Each connection replays the log from its start.
            text, heard = reading.result(), time.monotonic()
            sys.stdout.write(text[max(0, shown - received) :])
            received += len(text)
            shown = max(shown, received)
    except StopAsyncIteration:
        return shown, received >= SHORT_LOG_CHARACTERS
    except Exception as error:
        print("The log stream broke:", error, file=sys.stderr)
        return shown, False


async def copy_log(client: JobSubmissionClient, job_id: str) -> None:
    shown = 0
    while True:
        shown, whole = await copy_stream(client, job_id, shown)
        job = patiently(lambda: find_job(client, job_id))
        if job is None:
            print(f"Ray no longer knows job '{job_id}'")
            return
        if job.status.is_terminal():
            if not whole:
                rest = patiently(lambda: client.get_job_logs(escaped(job_id)))[shown:]
                shown += sys.stdout.write(rest)
            print(f"Job '{job_id}' {job.status.value.lower()}")
            # containerd drops what is still in its pipes when a container ends.
            time.sleep(min(shown / 50_000, 2))
            return
        await asyncio.sleep(1)


def await_permission() -> None:
    """In SidecarMode the operator allows one head to submit, so that a second cannot run the job again."""
    path = os.environ.get("HELIO_PERMISSION_FILE")
    while path and not os.path.getsize(path):
        time.sleep(0.1)


def main() -> None:
    # A container's first process would otherwise ignore it, and hold up its Pod's deletion.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(128 + signal.SIGTERM))
    request = json.loads(sys.argv[1])
    await_permission()
    client = patiently(lambda: JobSubmissionClient("http://" + os.environ["RAY_DASHBOARD_ADDRESS"]))
    patiently(lambda: submit_unless_known(client, request))
    try:
        asyncio.new_event_loop().run_until_complete(copy_log(client, request["submission_id"]))
    except Exception as error:
        # Another Pod would print all of the log again.
        print("Gave up on the log:", error, file=sys.stderr)
    # The job is complete only once this has ended, and closing the stream politely takes time.
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
