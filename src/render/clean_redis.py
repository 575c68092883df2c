"""Runs in a Job as a fault-tolerant cluster is deleted: removes what its head kept in Redis."""

import os
import sys
from urllib.parse import urlsplit

from ray._private.gcs_utils import cleanup_redis_storage


def main() -> None:
    address = os.environ.get("RAY_REDIS_ADDRESS", "").split(",")[0]
    if not address:
        print("The cluster names no Redis")
        return
    redis = urlsplit(address if "://" in address else f"//{address}")
    prefix = os.environ["RAY_external_storage_namespace"]  # noqa: SIM112
    # Older Rays do not know this argument.
    user = {"username": os.environ["REDIS_USERNAME"]} if "REDIS_USERNAME" in os.environ else {}
    password = os.environ.get("REDIS_PASSWORD", redis.password or "")
    if not cleanup_redis_storage(
        redis.hostname, redis.port or 6379, password, redis.scheme == "rediss", prefix, **user
    ):
        sys.exit(f"Could not remove the keys that start with RAY{prefix}@")
    print(f"Removed the keys that start with RAY{prefix}@")


if __name__ == "__main__":
    main()
