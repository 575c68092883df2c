"""The objects that an Akash provider makes of an SDL, apart from its ingress and its network policy."""

import re

from harness.akash import variables_of

FACTORS = {"k": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}


def bytes_in(size):
    number, unit = re.fullmatch(r"(\d+)(\D+)", size).groups()
    return int(number) * FACTORS[unit]


def deployment(name, service, resources, count):
    disk = next(one for one in resources["storage"] if "attributes" not in one)
    in_memory = [one for one in resources["storage"] if one is not disk]
    assert {one["attributes"]["class"] for one in in_memory} <= {"ram"}, "that would need a StatefulSet"
    memory = bytes_in(resources["memory"]["size"])
    requests = {"cpu": resources["cpu"]["units"], "memory": memory, "ephemeral-storage": disk["size"]}
    limits = {**requests, "memory": memory + sum(bytes_in(one["size"]) for one in in_memory)}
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
    volumes = [
        {"name": one["name"], "emptyDir": {"medium": "Memory", "sizeLimit": one["size"]}} for one in in_memory
    ]
    pod = {"containers": [container], "volumes": volumes, "automountServiceAccountToken": False}
    template = {"metadata": {"labels": {"service": name}}, "spec": pod}
    spec = {"replicas": count, "selector": {"matchLabels": {"service": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def cluster_ip(name, service):
    """Other public ports get a NodePort, and cannot be reached under the service's name."""
    ports = [
        {"name": f"port-{one['port']}", "port": one.get("as", one["port"]), "targetPort": one["port"]}
        for one in service["expose"]
        if one.get("as") == 80 or not all(to.get("global") for to in one.get("to", []))
    ]
    spec = {"selector": {"service": name}, "ports": ports}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}


def objects_of(sdl, name):
    service = sdl["services"][name]
    (placed,) = sdl["deployment"][name].values()
    resources = sdl["profiles"]["compute"][placed["profile"]]["resources"]
    items = [deployment(name, service, resources, placed["count"])]
    if "expose" in service:
        items.append(cluster_ip(name, service))
    return {"apiVersion": "v1", "kind": "List", "items": items}
