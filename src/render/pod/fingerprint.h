#pragma once

#include <string>

#include "model/cluster/cluster.h"

/// Annotations with hashes of the spec that a Pod was made from. They never cover the operator's own output,
/// so an operator upgrade finds every Pod up to date. For the same reason the hashing must never change.
namespace helio::render {

inline constexpr const char* kRecreateHash = "ray.io/upgrade-strategy-recreate-hash";
/// Names the algorithm behind `kRecreateHash`. An operator that finds a different one rewrites both
/// annotations and replaces no Pods, as KubeRay does.
inline constexpr const char* kHashVersion = "ray.io/kuberay-version";
inline constexpr const char* kOwnHashVersion = "heliostat-1";

/// Hashes everything in the spec that affects the Pods of one group.
std::string template_hash(const model::RayCluster& cluster, const model::GroupSpec& group);

/// Hashes the fields whose change makes the `Recreate` upgrade strategy replace the Pods.
std::string recreate_hash(const model::ClusterSpec& spec);
/// Like `recreate_hash`, but also of the settings of the GCS's claim. A RayService upgrades when it
/// changes.
std::string cluster_hash(Json inputs);

/// Hashes a whole spec, ignoring differences that are only in how it is serialized.
std::string spec_hash(JsonView spec);

/// The hash annotations for a Pod of `group`.
StringMap fingerprints(const model::RayCluster& cluster, const model::GroupSpec& group);

}  // namespace helio::render
