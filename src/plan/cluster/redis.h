#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

inline constexpr std::string_view kRedisFinalizer = "ray.io/gcs-ft-redis-cleanup-finalizer";

/// Adds the finalizer before any Pod starts, so that deleting a fault-tolerant cluster cleans up Redis.
void keep_redis_finalizer(ClusterPass& pass);

/// Whether a cluster that is being deleted may still remove the Redis keys that a new head would write.
bool awaits_cleanup_of_its_keys(ClusterPass& pass);

/// Removes a deleted cluster's Redis keys, unless another cluster uses them. Warns and gives up on a timeout.
void clean_up_redis(ClusterPass& pass);

}  // namespace helio::plan
