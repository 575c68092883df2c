"""Calls a RayService without pause, from inside the test cluster, and prints each answer or failure.

Like a Gateway, it sends each request where an HTTPRoute's weights say, if it is given the name of one.
"""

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


def main(namespace, name):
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
            print(
                opener.open(f"http://{service}.{namespace}.svc.cluster.local:8000", timeout=60)
                .read()
                .decode()
            )
        except OSError as error:
            print("FAILED", service, error)


if __name__ == "__main__":
    main(*sys.argv[1:])
