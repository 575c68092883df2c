"""Calls a RayService without pause, from inside the test cluster, and prints each answer or failure.

Usage: callers.py HOST:PORT [HOST_HEADER]. It calls both on new connections and on kept ones.
"""

import http.client
import sys
import threading
import time


def call(address, headers, pause, keeps_connection):
    """On a kept connection, it connects again only when the server says so. It repeats no request."""
    connection = http.client.HTTPConnection(address, timeout=120)
    while True:
        time.sleep(pause)
        try:
            connection.request("POST", "/", headers=headers)
            reply = connection.getresponse()
            body = reply.read().decode().strip()
            sys.stdout.write(f"{body}\n" if reply.status == 200 else f"FAILED with {reply.status}: {body}\n")
        except (OSError, http.client.HTTPException) as error:
            sys.stdout.write(f"FAILED on a {'kept' if keeps_connection else 'new'} connection: {error!r}\n")
            connection.close()
        if not keeps_connection:
            connection.close()


def main(address, host=""):
    headers = {"Host": host} if host else {}
    for pause in (0.05, 0.3, 1, 2):
        threading.Thread(target=call, args=(address, headers, pause, True), daemon=True).start()
    call(address, headers, 0.05, False)


if __name__ == "__main__":
    main(*sys.argv[1:])
