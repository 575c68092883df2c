"""From the other end of the host's only cable. The job opens one port and sends one packet on purpose, which
shows that the scan and the capture can see such things."""

import re
import sys

from harness.manifests import cluster_spec, group, ray_job, workers

CAPTURE = """
import socket
cable = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(0x0800))
print("capturing", flush=True)
while True:
    packet = cable.recv(100)
    print(socket.inet_ntoa(packet[16:20]), int.from_bytes(packet[22:24], "big"), flush=True)
"""

SCAN = """
import socket, sys
for port in range(1, 65536):
    with socket.socket() as probe:
        if probe.connect_ex((sys.argv[1], port)) == 0:
            print(port)
"""

JOB = """
import os, ray, socket, sys, time
opened = socket.create_server(("0.0.0.0", 4242))
print(ray.get(ray.remote(resources={"TPU": 4})(lambda: "the task ran").remote()), flush=True)
while not os.path.exists(sys.argv[2]):
    time.sleep(0.1)
socket.socket(socket.AF_INET, socket.SOCK_DGRAM).sendto(b"", (sys.argv[1], 4343))
"""

SUBMIT_WITHOUT_TOKEN = """
import http.client, sys
dashboard = http.client.HTTPConnection(sys.argv[1])
dashboard.request("POST", "/api/jobs/", '{"entrypoint": "true"}')
print(dashboard.getresponse().status)
"""


def test_nobody_else_can_submit_and_no_other_host_is_contacted(host):
    capture = host.start([sys.executable, "-c", CAPTURE], host.neighbour)
    capture.wait_for("capturing")
    script, finish = host.folder / "job.py", host.folder / "finish"
    script.write_text(JOB)
    # What would expose a Pod, and what would have Ray ask a cloud about itself.
    head = group(rayStartParams={"dashboard-host": "0.0.0.0", "node-ip-address": host.address})
    tpu = workers(1, container={"resources": {"limits": {"cpu": "1", "google.com/tpu": 4}}})
    run = host.run(ray_job("j", f"python {script} {host.bystander} {finish}", cluster_spec(tpu, head=head)))
    run.wait_for("the task ran")

    scan = host.start([sys.executable, "-c", SCAN, host.address], host.neighbour)
    assert scan.wait() == 0
    assert scan.stdout.split() == ["4242"]
    listeners = {line.split()[4] for line in host.shell("ss -Hlntu").splitlines()}
    assert {one for one in listeners if "127.0.0.1" not in one} == {"0.0.0.0:4242"}

    dashboard = re.search(r"http://(\S+)", run.stderr)[1]
    other_user = host.start([sys.executable, "-c", SUBMIT_WITHOUT_TOKEN, dashboard])
    assert (other_user.wait(), other_user.stdout) == (0, "401\n")

    finish.touch()
    assert run.wait() == 0
    capture.wait_for(f"{host.bystander} 4343")
    beyond_the_scan = {
        line for line in capture.stdout.splitlines()[1:] if not line.startswith(f"{host.gateway} ")
    }
    assert beyond_the_scan == {f"{host.bystander} 4343"}
