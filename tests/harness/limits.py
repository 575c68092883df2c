"""The cheapest ways to be beyond each limit on a file, and what the refusal says."""

import json

from harness.manifests import cluster_spec, ray_cluster, ray_cluster_pool, workers

MIB = 2**20


def laughs():
    return "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


BEYOND_LIMITS = {
    "a large file": (lambda: "#" * 100 * MIB, "larger than 16 MiB"),
    "deep YAML": (lambda: "[" * 15 * MIB, "nested more than 100 levels"),
    "deep JSON": (lambda: '{"a":' * 3 * MIB, "nested more than 100 levels"),
    "many values in YAML": (lambda: "- []\n" * 3 * MIB, "over 250000 values"),
    "many values in JSON": (lambda: '{"a":[' + "{}," * 5 * MIB + "1]}", "over 250000 values"),
    "many documents": (lambda: "a: 1\n---\n" * MIB, "over 250000 values"),
    "many values under long keys": (
        lambda: f"{{{'k' * 1000}: " * 90 + "{" + "a: 1," * MIB,
        "over 250000 values",
    ),
    "aliases of aliases": (laughs, "aliases expand to more than 32 MiB"),
    "a huge cluster": (
        lambda: json.dumps(ray_cluster("c", cluster_spec(workers(2**31 - 1)))),
        "more than the 20000 worker Pods",
    ),
    "a huge pool": (
        lambda: json.dumps(ray_cluster_pool("p", 2**31 - 1, cluster_spec())),
        "more than the 20000 Pods",
    ),
}
