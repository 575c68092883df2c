"""Ray as a user in a cluster's head Pod sees it."""

import json
import re

WORKERS = "ray.io/node-type=worker"
HEAD = "ray.io/node-type=head"


def own_output(log):
    """Ray buffers its line about the entrypoint, which may then land anywhere, even within a line."""
    return re.sub(r"Running entrypoint for job .*\n?", "", log)


def in_head(kubectl, code, cluster="c"):
    head = kubectl.status("raycluster", cluster)["head"]["podName"]
    program = f"import ray, socket, time\nray.init(namespace='test', log_to_driver=False)\n{code}"
    return kubectl("exec", head, "--", "python", "-c", program).strip()


def ask_dashboard(kubectl, pod, path):
    """From within a head Pod, with its token if it has one."""
    token = '${RAY_AUTH_TOKEN:+-H "Authorization: Bearer $RAY_AUTH_TOKEN"}'
    return json.loads(
        kubectl("exec", pod, "-c", "ray", "--", "bash", "-c", f"curl -sf {token} localhost:8265{path}")
    )


def start_actor(kubectl, name, cluster="c", cpus=1):
    """A detached one. Returns the name of its Pod."""
    code = f"""
@ray.remote(num_cpus={cpus})
class Resident:
    def where(self): return socket.gethostname()
print(ray.get(Resident.options(name="{name}", lifetime="detached").remote().where.remote()))"""
    return in_head(kubectl, code, cluster)


def pod_of_actor(kubectl, name):
    return in_head(kubectl, f"print(ray.get(ray.get_actor('{name}').where.remote()))")


def kill_actor(kubectl, name, cluster="c"):
    in_head(kubectl, f"ray.kill(ray.get_actor('{name}'))", cluster)


def count_draining_nodes(kubectl, cluster="c"):
    return int(in_head(kubectl, "print(len(ray._private.state.state.get_draining_nodes()))", cluster))
