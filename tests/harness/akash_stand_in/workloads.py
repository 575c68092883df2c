"""What an Akash provider makes of an SDL, apart from its ingress, its network policy and its GPUs."""

import re

from harness.akash import variables_of

NODE = "10.244.0.1"
FACTORS = {"k": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}


def bytes_in(size):
    number, unit = re.fullmatch(r"(\d+)(\D+)", size).groups()
    return int(number) * FACTORS[unit]


def volume_of(storage, folder):
    if storage["attributes"]["class"] == "ram":
        return {"name": storage["name"], "emptyDir": {"medium": "Memory", "sizeLimit": storage["size"]}}
    # The kubelet makes this for root, with mode 0755, as a new block volume is.
    return {
        "name": storage["name"],
        "hostPath": {"path": f"{folder}/{storage['name']}", "type": "DirectoryOrCreate"},
    }


def deployment(name, service, resources, count, folder):
    disk = next(one for one in resources["storage"] if "attributes" not in one)
    mounted = [one for one in resources["storage"] if one is not disk]
    in_memory = [one for one in mounted if one["attributes"]["class"] == "ram"]
    memory = bytes_in(resources["memory"]["size"])
    # A provider may overcommit, and the test cluster's node has little disk.
    requests = {"cpu": resources["cpu"]["units"], "memory": memory, "ephemeral-storage": "100Mi"}
    limits = {**requests, "ephemeral-storage": disk["size"]}
    limits["memory"] += sum(bytes_in(one["size"]) for one in in_memory)
    container = {
        "name": name,
        **{key: service[key] for key in ("image", "command", "args")},
        "imagePullPolicy": "IfNotPresent",
        "env": [{"name": key, "value": value} for key, value in variables_of(service).items()],
        "resources": {"requests": requests, "limits": limits},
        "securityContext": {"privileged": False, "allowPrivilegeEscalation": False},
        "volumeMounts": [
            {"name": volume, "mountPath": mount["mount"]}
            for volume, mount in service["params"]["storage"].items()
        ],
    }
    volumes = [volume_of(one, f"{folder}/{name}") for one in mounted]
    pod = {"containers": [container], "volumes": volumes, "automountServiceAccountToken": False}
    pod["terminationGracePeriodSeconds"] = 1
    template = {"metadata": {"labels": {"service": name}}, "spec": pod}
    spec = {"replicas": count, "selector": {"matchLabels": {"service": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def is_forwarded(port):
    return port.get("as") != 80 and all(to.get("global") for to in port["to"])


def service_for(name, entries, suffix="", kind="ClusterIP"):
    ports = [
        {"name": f"port-{at}", "port": one.get("as", one["port"]), "targetPort": one["port"]}
        for at, one in enumerate(entries)
    ]
    spec = {"type": kind, "selector": {"service": name}, "ports": ports}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name + suffix}, "spec": spec}


def objects_of(sdl, name, folder=""):
    service = sdl["services"][name]
    (placed,) = sdl["deployment"][name].values()
    resources = sdl["profiles"]["compute"][placed["profile"]]["resources"]
    items = [deployment(name, service, resources, placed["count"], folder)]
    if named := [one for one in service.get("expose", []) if not is_forwarded(one)]:
        items.append(service_for(name, named))
    if forwarded := [one for one in service.get("expose", []) if is_forwarded(one)]:
        items.append(service_for(name, forwarded, "-np", "NodePort"))
    return {"apiVersion": "v1", "kind": "List", "items": items}


def counts_of(sdl):
    return {name: next(iter(placed.values()))["count"] for name, placed in sdl["deployment"].items()}


class Stuck:
    """A workload whose image is never pulled."""

    def __init__(self, deployment):
        self.counts, self.warnings = counts_of(deployment.sdl), []

    def status(self):
        services = {
            name: {"available": 0, "total": count, "uris": None} for name, count in self.counts.items()
        }
        return {"services": services, "forwarded_ports": None, "ips": None}

    def logs(self, query):
        names = [name for name in self.counts if query.get("service", name) == name]
        return [{"name": f"{name}-0", "message": f"\x1b[2J{name} says hello"} for name in names]

    def events(self, _):
        pod = {"kind": "Pod", "name": "ray-head-0"}
        return [
            {"type": "Warning", "reason": reason, "note": note, "object": pod}
            for reason, note in self.warnings
        ]

    def stop(self):
        pass


class Pods:
    """A workload in a namespace of its own."""

    def __init__(self, deployment, cluster, folder):
        self.kubectl = cluster.in_new_namespace()
        for name in deployment.sdl["services"]:
            self.kubectl.apply(objects_of(deployment.sdl, name, folder / deployment.dseq))

    def status(self):
        services, forwarded = {}, {}
        for one in self.kubectl.items("deployments,services"):
            name = one["metadata"]["name"]
            if one["kind"] == "Deployment":
                available = one["status"].get("availableReplicas", 0)
                services[name] = {"available": available, "total": one["spec"]["replicas"], "uris": None}
            elif one["spec"]["type"] == "NodePort":
                forwarded[name.removesuffix("-np")] = [
                    {"host": NODE, "port": port["targetPort"], "externalPort": port["nodePort"]}
                    for port in one["spec"]["ports"]
                ]
            elif any(port["port"] == 80 for port in one["spec"]["ports"]):
                services[name]["uris"] = [one["spec"]["clusterIP"]]
        return {"services": services, "forwarded_ports": forwarded or None, "ips": None}

    def logs(self, query):
        selector = f"service={query['service']}" if "service" in query else ""
        return [
            {"name": pod, "message": line}
            for pod in sorted(self.kubectl.names("pods", selector))
            for line in self.kubectl.attempt(
                "logs", pod, "--tail", query.get("tail", "-1")
            ).stdout.splitlines()
        ]

    def events(self, _):
        return [
            {
                "type": one["type"],
                "reason": one["reason"],
                "note": one["message"],
                "object": one["involvedObject"],
            }
            for one in self.kubectl.items("events")
        ]

    def stop(self):
        self.kubectl.attempt("delete", "deployments,services,pods", "--all", "--wait=false")
