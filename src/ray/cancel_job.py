"""Ends a job that has not started. Ray's own stop waits until the job is placed, which may be never."""

import json
import sys
import time

import ray
from ray.experimental import internal_kv


def main() -> None:
    job_id = json.loads(sys.argv[1])
    ray.init(log_to_driver=False)
    supervisor = ray.get_actor(
        f"_ray_internal_job_actor_{job_id}", namespace="SUPERVISOR_ACTOR_RAY_NAMESPACE"
    )
    # Update the job's record first, or Ray would mark the job as failed when its supervisor dies.
    key = f"_ray_internal_job_info_{job_id}".encode()
    record = json.loads(internal_kv._internal_kv_get(key, namespace=b"job"))
    if record["status"] != "PENDING":
        return
    record.update(
        status="STOPPED", message="Job was stopped before it started.", end_time=int(time.time() * 1000)
    )
    internal_kv._internal_kv_put(key, json.dumps(record).encode(), namespace=b"job")
    ray.kill(supervisor)


if __name__ == "__main__":
    main()
