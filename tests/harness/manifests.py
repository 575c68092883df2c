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


def ray_cluster(name, spec, **options):
    """`options` become annotations: idle_timeout is heliostat.dev/idle-timeout."""
    annotations = {"heliostat.dev/" + key.replace("_", "-"): value for key, value in options.items()}
    metadata = {"name": name, **({"annotations": annotations} if options else {})}
    return {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": metadata, "spec": spec}


def ray_job(name, entrypoint, cluster=None, **fields):
    spec = {"entrypoint": entrypoint, **fields}
    if "clusterSelector" not in fields:
        spec["rayClusterSpec"] = cluster or cluster_spec()
    return {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": name}, "spec": spec}


EXAMPLE_RESULT = "3,001,134 primes below 50,000,000, counted by 2 workers"
