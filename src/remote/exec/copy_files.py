"""The far end of `helio cp`: `send PATH` writes files to standard output, and `receive PATH` reads them.

Each message is a line of JSON. The first has the source's `name` and, for a download, the `total` of bytes.
Each folder or file then has its `path` within the source. A file also has its `mode` and its `size`, and is
followed by that many bytes. An empty object ends the stream. The receiver answers with the `target` that it
wrote. Instead of any message there may be an `error`.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any, BinaryIO

PIECE_BYTES = 1 << 16


def say(message: "dict[str, Any]") -> None:
    sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()


def copy(source: BinaryIO, target: BinaryIO, size: int, path: Path) -> None:
    while size > 0:
        piece = source.read(min(size, PIECE_BYTES))
        if not piece:
            sys.exit(f"{path} was cut short")
        target.write(piece)
        size -= len(piece)


def fail(error: OSError) -> None:
    raise error


def send(root: Path) -> None:
    root.stat()
    paths = [root]
    for folder, folders, files in os.walk(root, onerror=fail) if root.is_dir() else []:
        paths += [Path(folder, name) for name in sorted(folders + files)]
    total = sum(path.stat().st_size for path in paths if path.is_file())
    say({"name": Path(os.path.abspath(root)).name, "total": total})
    for path in paths:
        name = str(path.relative_to(root))
        if path.is_file():
            with path.open("rb") as file:
                status = os.fstat(file.fileno())
                say({"path": name, "mode": status.st_mode & 0o777, "size": status.st_size})
                copy(file, sys.stdout.buffer, status.st_size, path)
        elif path.is_dir() and (path == root or not path.is_symlink()):
            say({"path": name})
        else:
            say({"path": name, "is_skipped": True})
    say({})


def receive_file(path: Path, entry: "dict[str, Any]") -> None:
    """A file appears only once it is whole."""
    draft = path.with_name(f".helio-{os.getpid()}")
    try:
        with draft.open("wb") as file:
            copy(sys.stdin.buffer, file, entry["size"], path)
        draft.chmod(entry["mode"])
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if draft.exists():
            draft.unlink()


def receive(target: str) -> None:
    source = json.loads(sys.stdin.buffer.readline())
    root = Path(target, source["name"]) if target.endswith("/") or Path(target).is_dir() else Path(target)
    root.parent.mkdir(parents=True, exist_ok=True)
    for entry in iter(lambda: json.loads(sys.stdin.buffer.readline()), {}):
        if "size" in entry:
            receive_file(root / entry["path"], entry)
        else:
            (root / entry["path"]).mkdir(exist_ok=True)
    say({"target": str(root)})


def main() -> None:
    path = os.path.expanduser(sys.argv[2])
    try:
        if sys.argv[1] == "send":
            send(Path(path))
        else:
            receive(path)
    except OSError as error:
        say({"error": f"{error.filename}: {error.strerror}"})
        # Kubernetes delivers nothing more while input lies unread.
        while sys.argv[1] == "receive" and sys.stdin.buffer.read(PIECE_BYTES):
            pass


if __name__ == "__main__":
    main()
