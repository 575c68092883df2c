#pragma once

#include "plan/cluster_pass.h"

namespace helio::plan {

inline constexpr std::string_view kRedisFinalizer = "ray.io/gcs-ft-redis-cleanup-finalizer";

/// Makes sure, before any Pod starts, that a fault-tolerant cluster cannot go without its keys in Redis.
void keep_redis_finalizer(ClusterPass& pass);

/// For a cluster that is being deleted: removes those keys, or gives up in time and says so.
void clean_up_redis(ClusterPass& pass);

}  // namespace helio::plan
