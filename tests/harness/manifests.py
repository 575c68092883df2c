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


def ray_cluster(name, spec):
    return {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": name}, "spec": spec}


def ray_job(name, entrypoint, cluster=None, **fields):
    spec = {"entrypoint": entrypoint, **fields}
    if "clusterSelector" not in fields:
        spec["rayClusterSpec"] = cluster or cluster_spec()
    return {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": name}, "spec": spec}


EXAMPLE_RESULT = "3,001,134 primes below 50,000,000, counted by 2 workers"
