"""A command whose standard streams are a terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios

from harness.waiting import until


class Terminal:
    def __init__(self, command, rows=30, columns=100):
        self.end, inner = pty.openpty()
        self.resize(rows, columns)
        self.process = subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner)
        self.inner, self.shown = inner, b""

    def resize(self, rows, columns):
        fcntl.ioctl(self.end, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, text):
        os.write(self.end, text.encode())

    def hang_up(self):
        """As closing its window does."""
        os.close(self.end)
        self.end = None

    def screen(self):
        while self.end is not None and select.select([self.end], [], [], 0)[0]:
            self.shown += os.read(self.end, 1 << 16)
        return self.shown.decode(errors="replace")

    def wait_for(self, text):
        until(lambda: text in self.screen(), repr(text))

    def wait(self):
        until(lambda: self.screen() is not None and self.process.poll() is not None, "the command's end")
        return self.process.returncode

    def echoes(self):
        return bool(termios.tcgetattr(self.inner)[3] & termios.ECHO)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        print(self.screen()[-5000:])
        if self.end is not None:
            os.close(self.end)
        os.close(self.inner)
