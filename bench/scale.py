"""Many clusters and many Pods, on simulated nodes."""

import time
from collections.abc import Callable
from concurrent.futures import wait

import operators
from api import CLUSTERS, PODS, Object, Watch
from arena import Arena, objects_of
from harness.manifests import cluster_spec, ray_cluster, workers
from operators import DEFAULT, FLOOR, OURS
from results import Results

PODS_EACH = 10
REST_SECONDS = 10
CROWDED = "3 Pods beside a cluster that grows by 2,000: until they exist, s"
READY, MEMORY, CPU = (
    "{:,} clusters of 10 Pods: until ready, s",
    "{:,} clusters: peak memory, MiB",
    "{:,} clusters: CPU, s",
)


def cluster(name: str, pods: int) -> Object:
    spec = cluster_spec(workers(pods - 1, minReplicas=0, maxReplicas=10_000), authOptions={"mode": "token"})
    manifest: Object = ray_cluster(name, spec)
    return manifest


def owned(one: Object, owner: Object, uid: str) -> Object:
    reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"]}
    one["metadata"]["ownerReferences"] = [
        {**reference, "uid": uid, "controller": True, "blockOwnerDeletion": True}
    ]
    return one


def fill(arena: Arena, count: int) -> tuple[Watch, float]:
    """Returns the Pods, and the seconds until all was ready."""
    manifests = [cluster(f"c{number}", PODS_EACH) for number in range(count)]
    parts = [objects_of(manifest) for manifest in manifests] if arena.who == FLOOR else []
    pods = arena.watch_pods(run_them=True)
    ready: set[str] = set()

    def note(one: Object) -> None:
        if one.get("status", {}).get("state") == "ready":
            ready.add(one["metadata"]["name"])

    clusters = arena.watch(CLUSTERS, note)
    start = time.monotonic()
    uids = arena.api.create_all(manifests)
    if arena.who == FLOOR:
        arena.api.create_all(
            owned(one, manifest, uid)
            for manifest, uid, own in zip(manifests, uids, parts, strict=True)
            for one in own
        )
        pods.until(lambda found: len(found) == count * PODS_EACH)
        wait(arena.ready)
    else:
        clusters.until(lambda _: len(ready) == count)
    return pods, time.monotonic() - start


def seconds_to_replace_a_worker(arena: Arena, pods: Watch, then: Callable[[], None] = lambda: None) -> float:
    with pods.changed:
        count, name = len(pods.views), next(name for name in pods.views if "worker" in name)
    start = time.monotonic()
    arena.api.call("DELETE", f"{PODS}/{name}")
    then()
    return pods.until(lambda found: name not in found and len(found) == count) - start


def fill_and_record(results: Results, arena: Arena, count: int) -> Watch:
    cpu_before = 0 if arena.who == FLOOR else arena.operator.cpu_seconds()
    pods, seconds = fill(arena, count)
    results.add(READY.format(count), arena.who, seconds)
    if arena.who != FLOOR:
        arena.operator.wait_until_quiet()
        results.add(MEMORY.format(count), arena.who, arena.operator.mebibytes())
        results.add(
            f"{count:,} clusters: memory at the end, without code, MiB",
            arena.who,
            arena.operator.data_mebibytes(),
        )
        results.add(CPU.format(count), arena.who, arena.operator.cpu_seconds() - cpu_before)
    return pods


def clusters(results: Results, runs: int) -> None:
    count = 200
    for run in range(runs):
        for who in [*operators.names(), FLOOR]:
            with Arena(who) as arena:
                if who == FLOOR:
                    fill_and_record(results, arena, count)
                    continue
                operator = arena.operator
                results.add("Memory with no clusters, MiB", who, operator.mebibytes())
                pods = fill_and_record(results, arena, count)
                results.add("API requests for each cluster", who, operator.requests() / count)
                results.add(
                    "API traffic for each cluster, KiB", who, operator.bytes_exchanged() / count / 1024
                )
                if run == 0:
                    writes = operator.requests(operators.WRITES)
                    time.sleep(REST_SECONDS)
                    results.add(
                        f"Writes in {REST_SECONDS} s at rest",
                        who,
                        operator.requests(operators.WRITES) - writes,
                    )
                    for _ in range(5):
                        results.add(
                            "A lost worker: until replaced, ms",
                            who,
                            1000 * seconds_to_replace_a_worker(arena, pods),
                        )


def fill_and_restart(results: Results, who: str, count: int) -> None:
    with Arena(who) as arena:
        pods, size = fill_and_record(results, arena, count), f"{count * PODS_EACH:,} Pods"
        results.add(f"{size}: the API server's peak memory, MiB", who, arena.server_mebibytes())
        arena.operator.close()
        seconds = seconds_to_replace_a_worker(arena, pods, then=arena.start_operator)
        results.add(f"{size}: from a restart to the first action, s", who, seconds)
        results.add(f"{size}: the operator's CPU in that time, s", who, arena.operator.cpu_seconds())
        arena.operator.wait_until_quiet()
        results.add(f"{size}: peak memory of that restart, MiB", who, arena.operator.mebibytes())


def large(results: Results, _runs: int) -> None:
    fill_and_restart(results, OURS, 2000)
    with Arena(FLOOR) as arena:
        fill_and_record(results, arena, 2000)
    if DEFAULT in operators.names():
        fill_and_restart(results, DEFAULT, 2000)


def fleet(results: Results, _runs: int) -> None:
    """As many as leave room for the control plane in 24 GiB."""
    fill_and_restart(results, OURS, 8000)


def crowded(results: Results, runs: int) -> None:
    for who in [*operators.names(), FLOOR] * runs:
        with Arena(who) as arena:
            pods = arena.watch_pods(run_them=False)
            small = [cluster("small", 3)]
            if who == FLOOR:
                small += objects_of(small[0])
            else:
                arena.api.create(cluster("large", 2001))
                pods.until(lambda found: len(found) >= 50)
            start = time.monotonic()
            arena.api.create_all(small)
            results.add(
                CROWDED, who, pods.until(lambda found: list(found.values()).count("small") == 3) - start
            )


def unrelated(results: Results, _runs: int) -> None:
    common = {"apiVersion": "v1", "metadata": {"generateName": "other-"}}
    pod = {**common, "kind": "Pod", "spec": {"containers": [{"name": "other", "image": "other"}]}}
    secret = {**common, "kind": "Secret", "stringData": {"key": "x" * 1000}}
    for who in [one for one in operators.names() if one in (OURS, DEFAULT)]:
        with Arena(who) as arena:
            memory, cpu = arena.operator.mebibytes(), arena.operator.cpu_seconds()
            arena.api.create_all([pod, secret] * 5000)
            results.add(
                "10,000 unrelated Pods and Secrets: more memory, MiB",
                who,
                arena.operator.mebibytes() - memory,
            )
            results.add("10,000 unrelated Pods and Secrets: CPU, s", who, arena.operator.cpu_seconds() - cpu)
