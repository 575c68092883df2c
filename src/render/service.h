#pragma once

#include <string>
#include <vector>

#include "model/service/service.h"
#include "render/settings.h"

namespace helio::render {

/// Annotations on a RayService's cluster. The first two are valid only if `kHashVersion` is ours.
inline constexpr const char* kSpecHash = "ray.io/hash-without-replicas-and-workers-to-delete";
inline constexpr const char* kGroupCount = "ray.io/num-worker-groups";
/// Each group's replica counts as the RayService last set them, to tell its edits from the autoscaler's.
inline constexpr const char* kGivenCounts = "heliostat.dev/given-counts";
/// The Serve configuration that the cluster was created for or last accepted. It is kept here because the
/// RayService's spec no longer has it once an upgrade begins.
inline constexpr const char* kServeConfig = "heliostat.dev/serve-config";
/// A JSON array of the applications that were still deploying when traffic began to leave the cluster.
inline constexpr const char* kUnfinishedApplications = "heliostat.dev/unfinished-applications";
/// Present while the cluster is suspended by `rayClusterConfig.suspend`, rather than by a user or a queue.
inline constexpr const char* kSuspendedByService = "heliostat.dev/suspended-by-service";
/// When the cluster stopped being the active or pending one.
inline constexpr const char* kRetiredAt = "heliostat.dev/retired-at";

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
