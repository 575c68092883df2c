"""A RayJob's submitter: submits the job unless Ray has it, then copies its log to stdout.

`ray job submit` would quote the entrypoint anew, so this goes through Ray's client instead.
"""

import asyncio
import json
import os
import signal
import sys
import time
from collections.abc import AsyncIterator
from typing import Any, Callable, TypeVar

from ray.job_submission import JobSubmissionClient

PATIENCE_SECONDS = 600
SILENCE_SECONDS = 20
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


def find_job(client: JobSubmissionClient, job_id: str) -> Any:
    try:
        return client.get_job_info(job_id)
    except RuntimeError as error:
        if "status code 404" in str(error):
            return None
        raise


def is_intended_session(client: JobSubmissionClient) -> bool:
    """A head that has started anew since may have forgotten that it ran the job."""
    intended = os.environ.get("HELIO_RAY_SESSION")
    if not intended:
        return True
    reply = client._do_request("GET", "/api/version")
    reply.raise_for_status()
    return bool(reply.json().get("session_name") == intended)


def submit_unless_known(client: JobSubmissionClient, request: "dict[str, Any]") -> None:
    try:
        if find_job(client, request["submission_id"]) is None and is_intended_session(client):
            client.submit_job(**request)
    except RuntimeError as error:
        if "already exists" not in str(error):
            raise


async def watched_tail(client: JobSubmissionClient, job_id: str) -> "AsyncIterator[str]":
    """A connection that has died without a word would otherwise be waited on for ever."""
    tail = client.tail_job_logs(job_id)
    while True:
        reading = asyncio.ensure_future(tail.__anext__())
        while not (await asyncio.wait([reading], timeout=SILENCE_SECONDS))[0]:
            job = patiently(lambda: find_job(client, job_id))
            if job is None or job.status.is_terminal():
                reading.cancel()
                raise TimeoutError("it went silent")
        try:
            yield reading.result()
        except StopAsyncIteration:
            return


async def copy_log(client: JobSubmissionClient, job_id: str) -> None:
    shown = 0
    while True:
        received, whole = 0, True
        try:
            # Each connection replays the log from its start.
            async for text in watched_tail(client, job_id):
                sys.stdout.write(text[max(0, shown - received) :])
                received += len(text)
                shown = max(shown, received)
        except Exception as error:
            print("The log stream broke:", error, file=sys.stderr)
            whole = False
        job = patiently(lambda: find_job(client, job_id))
        if job is None:
            print(f"Ray no longer knows job '{job_id}'")
            return
        if job.status.is_terminal():
            if not whole or received == 0:
                sys.stdout.write(client.get_job_logs(job_id)[shown:])
            print(f"Job '{job_id}' {job.status.value.lower()}")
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
        asyncio.run(copy_log(client, request["submission_id"]))
    except Exception as error:
        # The job may be running well, and a failed submitter would fail it.
        print("Gave up on the log:", error, file=sys.stderr)


if __name__ == "__main__":
    main()
