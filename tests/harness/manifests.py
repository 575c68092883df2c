import json

from harness.programs import ROOT


def group(container=None, pod=None, **fields):
    ray = {
        "name": "ray",
        "image": "rayproject/ray:2.54.0",
        "resources": {"limits": {"cpu": "1", "memory": "4Gi"}},
        **(container or {}),
    }
    spec = {"containers": [ray], "terminationGracePeriodSeconds": 1, **(pod or {})}
    return {"template": {"spec": spec}, **fields}


def workers(replicas, name="workers", **fields):
    return group(groupName=name, replicas=replicas, **fields)


def cluster_spec(*worker_groups, head=None, **fields):
    return {
        "rayVersion": "2.54.0",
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


EXAMPLE_RESULT = "3,001,134 primes below 50,000,000, counted by 2 workers"
