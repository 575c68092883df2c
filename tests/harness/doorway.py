"""Lets a browser on this machine reach a server on the test cluster's own loopback."""

import ctypes
import os
import socket
import threading
from contextlib import suppress

CLONE_NEWNET = 0x40000000


def copy(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def join(outer, port):
    with outer, suppress(OSError), socket.create_connection(("127.0.0.1", port)) as inner:
        back = threading.Thread(target=copy, args=(inner, outer), daemon=True)
        back.start()
        copy(outer, inner)
        back.join()


def serve(listener, pid):
    """Only this thread and those that it starts enter the other network. `listener` stays in its own."""
    network = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
    if ctypes.CDLL(None, use_errno=True).setns(network, CLONE_NEWNET) != 0:
        raise OSError(ctypes.get_errno(), "cannot enter the test cluster's network")
    while True:
        threading.Thread(
            target=join, args=(listener.accept()[0], listener.getsockname()[1]), daemon=True
        ).start()


def open_doorway(listener, pid):
    """Passes each connection of `listener` on to the same port in the network of process `pid`."""
    threading.Thread(target=serve, args=(listener, pid), daemon=True).start()
