"""Has Serve's proxies end their clients' kept connections without losing a request.

Each reply from now on says "Connection: close", so a client sends its next request through the Service again.
Arguments: the seconds to wait at most, and the addresses of the nodes, or none for all.
"""

import asyncio
import sys
import time
from typing import Any

import ray

CLOSE = (b"connection", b"close")
QUIET_SECONDS = 5


def http_servers() -> list[Any]:
    """A proxy does not keep its server in an attribute on every Ray version, but always runs it in a task."""
    servers = []
    for task in asyncio.all_tasks():
        call: Any = task.get_coro()
        while frame := getattr(call, "cr_frame", None):
            if type(frame.f_locals.get("self")).__module__ == "uvicorn.server":
                servers.append(frame.f_locals["self"])
                break
            call = call.cr_await
    return servers


def close_connections() -> int:
    """Returns how many connections have yet to end."""
    left = 0
    for server in http_servers():
        if CLOSE not in server.config.encoded_headers:
            server.config.encoded_headers.append(CLOSE)
            left += 1
        for connection in list(server.server_state.connections):
            # A WebSocket has no cycle, and a connection that has not sent its first request has None.
            cycle = getattr(connection, "cycle", connection)
            left += cycle is not None
            if getattr(cycle, "response_complete", False):
                quiet_since = vars(cycle).setdefault("quiet_since", time.monotonic())
                if time.monotonic() > quiet_since + QUIET_SECONDS:
                    connection.shutdown()
    return left


def close_in_proxy(proxy: object) -> int:
    """Some Ray versions call this in the proxy's event loop, and others in a thread beside it."""
    loop = next(one for one in vars(proxy).values() if isinstance(one, asyncio.Task)).get_loop()
    if asyncio._get_running_loop() is loop:
        return close_connections()

    async def close() -> int:
        return close_connections()

    return asyncio.run_coroutine_threadsafe(close(), loop).result()


def main(seconds: str, *addresses: str) -> None:
    deadline = time.monotonic() + float(seconds)
    ray.init(log_to_driver=False)
    nodes = [one["NodeID"] for one in ray.nodes() if not addresses or one["NodeManagerAddress"] in addresses]
    proxies = [
        ray.get_actor(**one)
        for one in ray.util.list_named_actors(all_namespaces=True)
        if one["namespace"] == "serve" and "PROXY" in one["name"] and one["name"].endswith(tuple(nodes))
    ]
    while proxies and time.monotonic() < deadline:
        calls = {proxy.__ray_call__.remote(close_in_proxy): proxy for proxy in proxies}
        for call in ray.wait(list(calls), num_returns=len(calls), timeout=10)[0]:
            try:
                if ray.get(call) == 0:
                    proxies.remove(calls[call])
            except ray.exceptions.RayActorError:
                proxies.remove(calls[call])
        time.sleep(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
