#pragma once

#include <string>

#include "layout/start_flags.h"
#include "render/settings.h"

/// GCS fault tolerance: the head keeps its state in Redis, and so can be replaced.
namespace helio::render {

inline constexpr const char* kStorageVariable = "RAY_external_storage_namespace";

/// The prefix of the cluster's keys.
std::string storage_namespace(const model::RayCluster& cluster);

/// Whether two fault-tolerant clusters keep their state under the same keys, or cannot be told not to.
bool share_storage(const model::RayCluster& one, const model::RayCluster& other);

/// What the Ray container of a fault-tolerant cluster's `group` needs, and its `ray start`.
void add_redis_settings(const model::RayCluster& cluster, const model::GroupSpec& group, Json& container,
                        layout::StartFlags& flags);

std::string redis_cleanup_job_name(const model::RayCluster& cluster);
/// Removes the cluster's keys. `head_pod` is what it is made from, for the image and the credentials.
Json redis_cleanup_job(const model::RayCluster& cluster, const Json& head_pod, const Settings& settings);

}  // namespace helio::render
