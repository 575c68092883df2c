"""Calls a RayService without pause, from inside the test cluster, and prints each answer or failure.

It calls a Service both on new connections and on kept ones.
Like a Gateway, it sends each request where an HTTPRoute's weights say, if it is given the name of one.
"""

import http.client
import json
import random
import subprocess
import sys
import threading
import time
import urllib.request


def follow_route(namespace, name, backends):
    command = ["kubectl", "-n", namespace, "get", "httproute", name, "--watch", "-o"]
    watch = subprocess.Popen(
        [*command, 'jsonpath={.spec.rules[0].backendRefs}{"\\n"}'], stdout=subprocess.PIPE
    )
    for line in watch.stdout:
        backends[0] = {one["name"]: one["weight"] for one in json.loads(line)}


def call_on_kept_connection(host, pause):
    """It connects again only when the server says so, and repeats no request."""
    connection = http.client.HTTPConnection(host, timeout=120)
    while True:
        time.sleep(pause)
        try:
            connection.request("POST", "/")
            sys.stdout.write(connection.getresponse().read().decode() + "\n")
        except (OSError, http.client.HTTPException) as error:
            sys.stdout.write(f"FAILED on a kept connection: {error!r}\n")
            connection.close()


def main(namespace, name):
    for pause in (0.05, 0.3, 1, 2) if name.endswith("-svc") else ():
        host = f"{name}.{namespace}.svc.cluster.local:8000"
        threading.Thread(target=call_on_kept_connection, args=(host, pause), daemon=True).start()
    backends = [{}]
    if name.endswith("-httproute"):
        threading.Thread(target=follow_route, args=(namespace, name, backends), daemon=True).start()
    else:
        backends[0] = {name: 1}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while True:
        time.sleep(0.05)
        if not (weights := backends[0]):
            continue
        (service,) = random.choices(list(weights), list(weights.values()))
        try:
            reply = opener.open(f"http://{service}.{namespace}.svc.cluster.local:8000", timeout=120)
            sys.stdout.write(reply.read().decode() + "\n")
        except OSError as error:
            sys.stdout.write(f"FAILED {service} {error}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
