#pragma once

#include <string>

#include "layout/start_flags.h"
#include "render/settings.h"

/// GCS fault tolerance: the head keeps its state in Redis, and so can be replaced.
namespace helio::render {

inline constexpr const char* kStorageVariable = "RAY_external_storage_namespace";

/// The prefix of the cluster's keys in Redis.
std::string storage_namespace(const model::RayCluster& cluster);

/// Whether two fault-tolerant clusters may use the same keys in the same Redis. True when in doubt.
bool share_storage(const model::RayCluster& one, const model::RayCluster& other);

/// Adds the variables and `ray start` flags that the head needs.
void add_redis_settings(const model::RayCluster& cluster, Json& container, layout::StartFlags& flags);

std::string redis_cleanup_job_name(const model::RayCluster& cluster);
/// The Job that deletes the cluster's Redis keys. It takes its image and credentials from `head_pod`.
Json redis_cleanup_job(const model::RayCluster& cluster, const Json& head_pod, const Settings& settings);

}  // namespace helio::render
