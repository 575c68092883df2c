"""A small, cheap client of the API server, so that the benchmark leaves the cores to those it measures."""

import http.client
import json
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

Object = dict[str, Any]
ONLY_METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
WRITERS = 8


def path_of(api_version: str, kind: str) -> str:
    """All is in the default namespace."""
    return f"/{'apis' if '/' in api_version else 'api'}/{api_version}/namespaces/default/{kind.lower()}s"


PODS = path_of("v1", "Pod")
CLUSTERS = path_of("ray.io/v1", "RayCluster")
JOBS = path_of("ray.io/v1", "RayJob")


class Api:
    def __init__(self, kubectl: Any) -> None:
        config = json.loads(kubectl("config", "view", "--raw", "-o", "json"))
        cluster = config["clusters"][0]["cluster"]
        self.address: str = cluster["server"].removeprefix("https://")
        self.tls = ssl.create_default_context(
            cafile=kubectl.kubeconfig.parent / cluster["certificate-authority"]
        )
        self.identity = {"Authorization": "Bearer " + config["users"][0]["user"]["token"]}
        self.own = threading.local()

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(self.address, context=self.tls)

    def call(self, verb: str, path: str, body: Any = None) -> Any:
        """Returns nothing if there is no such object."""
        # The server closes connections that have been idle for long.
        if time.monotonic() > getattr(self.own, "good_until", 0):
            self.own.connection = self.connect()
        self.own.good_until = time.monotonic() + 30
        kind = "application/merge-patch+json" if verb == "PATCH" else "application/json"
        headers = {**self.identity, "Accept": ONLY_METADATA, "Content-Type": kind}
        self.own.connection.request(verb, path, body and json.dumps(body), headers)
        reply = self.own.connection.getresponse()
        text = reply.read()
        if reply.status >= 300 and reply.status != 404:
            raise RuntimeError(f"{verb} {path}: {text.decode()}")
        return None if reply.status == 404 else json.loads(text)

    def create(self, one: Object) -> str:
        """Returns its UID."""
        created = self.call("POST", path_of(one["apiVersion"], one["kind"]), one)
        if created is None:
            raise RuntimeError(f"the API server has no {one['kind']}")
        return str(created["metadata"]["uid"])

    def create_all(self, objects: Iterable[Object]) -> list[str]:
        with ThreadPoolExecutor(WRITERS) as writers:
            return list(writers.map(self.create, objects))


class Watch:
    """Keeps what `view` makes of each object at `path`, by name, from now on."""

    def __init__(
        self, api: Api, path: str, view: Callable[[Object], Any], accept: str = "application/json"
    ) -> None:
        self.api, self.path, self.view, self.accept = api, path, view, accept
        self.views: dict[str, Any] = {}
        self.changed = threading.Condition()
        self.connection = api.connect()
        self.is_open = True
        self.failure: Exception | None = None
        threading.Thread(target=self.follow, daemon=True).start()

    def follow(self) -> None:
        version = "0"
        while self.is_open:
            with suppress(OSError, ValueError, http.client.HTTPException):
                self.connection.close()
                headers = {**self.api.identity, "Accept": self.accept}
                self.connection.request(
                    "GET", f"{self.path}?watch=1&resourceVersion={version}", headers=headers
                )
                reply = self.connection.getresponse()
                if reply.status != 200:
                    self.fail(RuntimeError(f"watching {self.path}: {reply.read().decode()}"))
                    return
                for line in reply:
                    version = self.take(json.loads(line))

    def take(self, event: Object) -> str:
        if event["type"] == "ERROR":
            return "0"
        metadata = event["object"]["metadata"]
        with self.changed:
            if event["type"] == "DELETED":
                self.views.pop(metadata["name"], None)
            else:
                self.views[metadata["name"]] = self.view(event["object"])
            self.changed.notify_all()
        return str(metadata["resourceVersion"])

    def fail(self, failure: Exception) -> None:
        """Has whoever waits raise it."""
        with self.changed:
            self.failure = failure
            self.changed.notify_all()

    def until(self, holds: Callable[[dict[str, Any]], Any]) -> float:
        """Returns when that was."""
        with self.changed:
            if not self.changed.wait_for(lambda: self.failure or holds(self.views), timeout=1800):
                raise TimeoutError(f"still waiting at {self.path}")
        if self.failure:
            raise self.failure
        return time.monotonic()

    def close(self) -> None:
        self.is_open = False
        with suppress(OSError, AttributeError):
            self.connection.sock.shutdown(socket.SHUT_RDWR)
