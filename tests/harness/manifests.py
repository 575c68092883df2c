import json

import yaml

from harness.programs import ROOT

RAY_VERSION = "2.61.0"
RAY_IMAGE = f"rayproject/ray:{RAY_VERSION}"
# KubeRay v1.7.0 cannot start Ray 2.61 as it comes.
KUBERAYS_RAY_VERSION = "2.54.0"
RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


def group(container=None, pod=None, **fields):
    ray = {
        "name": "ray",
        "image": RAY_IMAGE,
        "resources": {"limits": {"cpu": "1", "memory": "4Gi"}},
        **(container or {}),
    }
    spec = {"containers": [ray], "terminationGracePeriodSeconds": 1, **(pod or {})}
    return {"template": {"spec": spec}, **fields}


def workers(replicas, name="workers", **fields):
    return group(groupName=name, replicas=replicas, **fields)


def cluster_spec(*worker_groups, head=None, **fields):
    return {
        "rayVersion": RAY_VERSION,
        "headGroupSpec": head or group(),
        "workerGroupSpecs": list(worker_groups),
        **fields,
    }


def with_shared(folder, **container):
    """Arguments for a group that sees `folder` as /shared, where a job can leave proof of having run."""
    return {
        "container": {"volumeMounts": [{"name": "shared", "mountPath": "/shared"}], **container},
        "pod": {"volumes": [{"name": "shared", "hostPath": {"path": str(folder)}}]},
    }


def sharing(folder, **fields):
    return cluster_spec(head=group(**with_shared(folder)), **fields)


def on_ray(version, manifest):
    return json.loads(json.dumps(manifest).replace(RAY_VERSION, version))


def group_pods(value):
    """The Pod specs of all heads and worker groups in a manifest."""
    if isinstance(value, dict) and "headGroupSpec" in value:
        for one in [value["headGroupSpec"], *value.get("workerGroupSpecs", [])]:
            yield one["template"]["spec"]
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from group_pods(inner)


def restricted(manifest):
    """As its author would fit it to a restricted namespace. The claim "host" has the host's folders."""
    manifest = json.loads(json.dumps(manifest))
    for pod in [manifest["spec"]] if manifest.get("kind") == "Pod" else group_pods(manifest):
        folders = {
            one["name"]: one.pop("hostPath")["path"] for one in pod.get("volumes", []) if "hostPath" in one
        }
        for volume in pod.get("volumes", []):
            if volume["name"] in folders:
                volume["persistentVolumeClaim"] = {"claimName": "host"}
        for container in pod["containers"] + pod.get("initContainers", []):
            container["securityContext"] = {**RESTRICTED, **container.get("securityContext", {})}
            if not container["image"].startswith(("rayproject/", "testbed/slim-ray")):
                container["securityContext"]["runAsUser"] = 1000
            for mount in container.get("volumeMounts", []):
                if mount["name"] in folders:
                    mount["subPath"] = folders[mount["name"]].lstrip("/")
    return manifest


def example(name):
    return yaml.safe_load((ROOT / "examples" / name).read_text())


def with_options(manifest, **options):
    """They become annotations: idle_timeout is heliostat.dev/idle-timeout."""
    for key, value in options.items():
        manifest["metadata"].setdefault("annotations", {})["heliostat.dev/" + key.replace("_", "-")] = value
    return manifest


def ray_object(kind, name, spec):
    return {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def ray_cluster(name, spec, **options):
    return with_options(ray_object("RayCluster", name, spec), **options)


def ray_cluster_pool(name, size, template, **fields):
    pool = ray_object("RayClusterPool", name, {"size": size, "template": template, **fields})
    return {**pool, "apiVersion": "heliostat.dev/v1alpha1"}


def ray_job(name, entrypoint, cluster=None, **fields):
    spec = {"entrypoint": entrypoint, **fields}
    if "clusterSelector" not in fields:
        spec["rayClusterSpec"] = cluster or cluster_spec()
    return ray_object("RayJob", name, spec)


def counted_job(name, folder, mode, **fields):
    """Adds a line to the file of its name each time that it starts, and ends once there is "finish"."""
    entrypoint = f"echo ran >>/shared/{name}; until [ -e /shared/finish ]; do sleep 0.2; done"
    return ray_job(
        name, entrypoint, sharing(folder), submissionMode=mode, shutdownAfterJobFinishes=True, **fields
    )


def greeter(name, greeting, release="1", worker_groups=(), **fields):
    """A RayService of examples/greeter. Another `release` needs another cluster."""
    variables = [{"name": "PYTHONPATH", "value": "/shared"}, {"name": "RELEASE", "value": release}]
    node = with_shared(
        ROOT / "examples/greeter", env=[*variables, {"name": "PYTHONDONTWRITEBYTECODE", "value": "1"}]
    )
    application = {"name": "greeter", "import_path": "greeter:app", "args": {"greeting": greeting}}
    application["deployments"] = [{"name": "Greeter", "ray_actor_options": {"num_cpus": 0.1}}]
    cluster = cluster_spec(*(group(**node, **one) for one in worker_groups), head=group(**node))
    spec = {"serveConfigV2": json.dumps({"applications": [application]}), "rayClusterConfig": cluster}
    return ray_object("RayService", name, {**spec, **fields})


def greeter_on_a_worker(name, greeting, **cluster_fields):
    """Both its Pods take requests, since Serve runs a proxy on the head and wherever it has a replica."""
    service = greeter(name, greeting, worker_groups=[{"groupName": "workers", "replicas": 1}])
    service["spec"]["rayClusterConfig"]["headGroupSpec"]["rayStartParams"] = {"num-cpus": "0"}
    service["spec"]["rayClusterConfig"].update(cluster_fields)
    return service


EXAMPLE_RESULT = "3,001,134 primes below 50,000,000, counted by 2 workers"
