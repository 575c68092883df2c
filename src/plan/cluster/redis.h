#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

inline constexpr std::string_view kRedisFinalizer = "ray.io/gcs-ft-redis-cleanup-finalizer";

/// Makes sure, before any Pod starts, that a fault-tolerant cluster cannot go without its keys in Redis.
void keep_redis_finalizer(ClusterPass& pass);

/// Whether a cluster that is being deleted may yet remove the very keys that a new head of this one would
/// write.
bool awaits_cleanup_of_its_keys(ClusterPass& pass);

/// For a cluster that is being deleted: removes those keys unless another cluster uses them, or gives up in
/// time and says so.
void clean_up_redis(ClusterPass& pass);

}  // namespace helio::plan
