"""Keeps a node of `helio run` on this machine. `ray start` calls it, through RAY_START_HOOK.

With RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0, every Ray process takes 127.0.0.1 for its address and listens
there alone. That mode refuses worker nodes, which is undone here for `ray start` itself and for nothing else.
"""

import importlib.util
import os
import site
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from ray._private import ray_constants, services

HERE = Path(__file__).parent


def allow_workers_on_loopback() -> None:
    ray_constants.ENABLE_RAY_CLUSTER = True
    services.get_node_ip_address = lambda *_, **__: "127.0.0.1"


def keep_apart_from_other_nodes(params: Any, is_head: bool) -> None:
    """All nodes share the head's session folder, where two that start together pick the same names."""
    params.raylet_socket_name = str(HERE.parent / f"raylet-{os.getpid()}")
    params.plasma_store_socket_name = str(HERE.parent / f"plasma-{os.getpid()}")
    params.runtime_env_dir_name = f"runtime_resources_{0 if is_head else os.getpid()}"
    # The head's monitor reads every node's logs; another would print each line again.
    if not is_head:
        params.include_log_monitor = False


def silence_cloud_detection(params: Any) -> None:
    """The dashboard asks cloud metadata services where it runs, unless its home has this file.

    It gets a home of its own; the raylet, and so every job, keeps the user's.
    """
    home = HERE / "home"
    home.mkdir(exist_ok=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    params.env_vars = {**(params.env_vars or {}), "HOME": os.path.expanduser("~")}
    os.environ["PYTHONUSERBASE"] = site.getuserbase()
    os.environ["HOME"] = str(home)


def keep_temporary_files_with_the_run(params: Any) -> None:
    """The dashboard never removes its temporary folder. The raylet, and so every job, keeps the user's."""
    params.env_vars = {**(params.env_vars or {}), "TMPDIR": tempfile.gettempdir()}
    os.environ["TMPDIR"] = str(HERE.parent)


def put_own_python_first() -> None:
    """As in Ray's images, `python` must be the one that has Ray."""
    folder = Path(sys.executable).parent
    if not (folder / "python").exists() or not (folder / "python").samefile(sys.executable):
        folder = HERE / f"bin-{os.getpid()}"
        folder.mkdir()
        (folder / "python").symlink_to(sys.executable)
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ.get('PATH', os.defpath)}"


def leave_no_trace() -> None:
    del os.environ["RAY_START_HOOK"]
    own_path = os.environ.pop("PYTHONPATH").partition(os.pathsep)[2]
    if own_path:
        os.environ["PYTHONPATH"] = own_path


def wait_for_the_head() -> None:
    """A worker that asks for the head before that has registered sleeps for two seconds."""
    while not any(file.is_socket() for file in HERE.parent.glob("raylet-*")):
        time.sleep(0.02)
    # `ray start` writes this file once its node has registered.
    deadline = time.monotonic() + 3
    while not (HERE.parent / "ray/ray_current_cluster").exists() and time.monotonic() < deadline:
        time.sleep(0.02)


def before_start(params: Any, is_head: bool) -> None:
    if not is_head:
        wait_for_the_head()
    if importlib.util.find_spec("aiohttp_cors") is None:
        sys.exit(
            f'This Ray has no dashboard, which jobs need. Run: {sys.executable} -m pip install "ray[default]"'
        )
    serves = "RayService" in os.environ.get("RAY_USAGE_STATS_EXTRA_TAGS", "")
    if serves and importlib.util.find_spec("fastapi") is None:
        sys.exit(f'This Ray has no Serve. Run: {sys.executable} -m pip install "ray[serve]"')
    allow_workers_on_loopback()
    params.worker_path = str(HERE / "default_worker.py")
    keep_apart_from_other_nodes(params, is_head)
    put_own_python_first()
    leave_no_trace()
    if is_head:
        # Drivers on this machine need no Ray Client, whose server takes a second of CPU to start.
        params.ray_client_server_port = None
        silence_cloud_detection(params)
        keep_temporary_files_with_the_run(params)
