"""Runs a shell command, and prints its output with each secret value replaced by ***.

This text is passed in an environment variable, where Kubernetes would expand a dollar sign, so it has none.
"""

import os
import re
import select
import signal
import subprocess
import sys

PREFIX = b"HELIO_SECRET_"
SHORTEST_SECRET = 4


def secret_values() -> "list[bytes]":
    """Each line counts by itself, since Ray puts a prefix before each line that a worker prints."""
    values = [value for name, value in os.environb.items() if name.startswith(PREFIX)]
    lines = {line.strip() for value in values for line in value.splitlines()}
    return sorted((line for line in lines if len(line) >= SHORTEST_SECRET), key=len, reverse=True)


def held_back(text: bytes, secrets: "list[bytes]") -> int:
    """How many bytes at the end of `text` could be the start of a secret."""
    longest = 0
    for secret in secrets:
        at = text.find(secret[:1], max(0, len(text) - len(secret) + 1))
        while at >= 0 and not secret.startswith(text[at:]):
            at = text.find(secret[:1], at + 1)
        if at >= 0:
            longest = max(longest, len(text) - at)
    return longest


def copy_output(child: "subprocess.Popen[bytes]", source: int) -> None:
    secrets = secret_values()
    pattern = re.compile(b"|".join(map(re.escape, secrets)) or b"(?!)")
    pending, has_ended = b"", False
    # A process that the command left behind may keep the pipe open, so its end is not waited for.
    while not has_ended:
        has_ended = child.poll() is not None
        if select.select([source], [], [], 0 if has_ended else 0.1)[0]:
            piece = os.read(source, 1 << 20)
            has_ended = has_ended or not piece
            pending += piece
        ready = len(pending) - (0 if has_ended else held_back(pending, secrets))
        for found in pattern.finditer(pending):
            if found.start() < ready < found.end():
                ready = found.start()
        sys.stdout.buffer.write(pattern.sub(b"***", pending[:ready]))
        sys.stdout.buffer.flush()
        pending = pending[ready:]


def main() -> None:
    source, sink = os.pipe()
    child = subprocess.Popen(sys.argv[1], shell=True, stdout=sink, stderr=sink)
    os.close(sink)
    # Ray stops a job by signalling all of its processes. This one stays to print the last words.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    copy_output(child, source)
    code = child.wait()
    sys.exit(128 - code if code < 0 else code)


if __name__ == "__main__":
    main()
