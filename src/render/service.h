#pragma once

#include <string>
#include <vector>

#include "model/service/service.h"
#include "render/settings.h"

namespace helio::render {

/// Annotations on a RayService's cluster. They are valid only if `kHashVersion` is ours.
inline constexpr const char* kSpecHash = "ray.io/hash-without-replicas-and-workers-to-delete";
inline constexpr const char* kGroupCount = "ray.io/num-worker-groups";

/// The annotations that say which spec a cluster was made from.
StringMap spec_stamp(const model::ClusterSpec& spec);
/// The `kSpecHash` value of `spec`, counting only its first `groups` worker groups.
std::string stamped_hash(const model::ClusterSpec& spec, size_t groups);

/// `starts_empty` leaves the number of workers to the autoscaler.
Json service_cluster(const model::RayService& service, const std::string& name, bool starts_empty);

/// The Services that point to the head of the RayService's active cluster.
std::vector<Json> stable_head_services(const model::RayService& service, const model::RayCluster& cluster,
                                       const Settings& settings);

}  // namespace helio::render
