"""Stands in for Ray's program of the same name, in which each worker of `helio run` begins.

A Serve replica opens a gRPC server on every interface, with no setting against that. Here it gets loopback.
"""

import runpy
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


def keep_grpc_on_loopback() -> None:
    from grpc.aio._server import Server

    add_port = Server.add_insecure_port
    Server.add_insecure_port = lambda server, address: add_port(
        server, "127.0.0.1:0" if address == "[::]:0" else address
    )


class ReplicaWatch:
    """Other workers are spared the time that importing gRPC takes."""

    @staticmethod
    def find_spec(name: str, *_: Any, **__: Any) -> None:
        if name == "ray.serve._private.replica":
            keep_grpc_on_loopback()


def mark_first_use_of_working_dir() -> None:
    """Whatever changes in it from now on is an output of the job, and not unpacked code."""
    here = Path.cwd()
    if here.parent.name == "working_dir_files":
        with suppress(FileExistsError):
            Path(f"{here}.first-use").touch(exist_ok=False)


if __name__ == "__main__":
    mark_first_use_of_working_dir()
    sys.meta_path.insert(0, ReplicaWatch)
    runpy.run_module("ray._private.workers.default_worker", run_name="__main__", alter_sys=True)
