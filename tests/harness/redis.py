"""A real Redis, in a Pod of the test's namespace."""

USE_REDIS = {
    "redisAddress": "redis:6379",
    "redisPassword": {"valueFrom": {"secretKeyRef": {"name": "redis", "key": "password"}}},
}


def start_redis(kubectl):
    container = {"name": "redis", "image": "redis:7.4", "args": ["redis-server", "--requirepass", "secret"]}
    metadata = {"name": "redis", "labels": {"app": "redis"}}
    kubectl.apply(
        {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [container]}}
    )
    kubectl("expose", "pod", "redis", "--port=6379")
    kubectl("create", "secret", "generic", "redis", "--from-literal=password=secret")


def count_keys(kubectl):
    return int(kubectl("exec", "redis", "--", "redis-cli", "--no-auth-warning", "-a", "secret", "DBSIZE"))
