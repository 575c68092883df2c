#pragma once

#include <string>

#include "model/cluster/cluster.h"

/// Hashes of what a Pod was made from. They cover the spec and never the operator's own output, so that a new
/// operator finds every Pod up to date. For the same reason they must never change.
namespace helio::render {

inline constexpr const char* kRecreateHash = "ray.io/upgrade-strategy-recreate-hash";
/// Names the function behind `kRecreateHash`. An operator that finds another's stamps both anew, and replaces
/// nothing; KubeRay does so too.
inline constexpr const char* kHashVersion = "ray.io/kuberay-version";
inline constexpr const char* kOwnHashVersion = "heliostat-1";

/// Of all that shapes the Pods of one group.
std::string template_hash(const model::RayCluster& cluster, const model::GroupSpec& group);

/// Of all that `Recreate` reacts to.
std::string recreate_hash(const model::ClusterSpec& spec);

/// Of all that it says.
std::string spec_hash(JsonView spec);

/// The annotations that record these on a Pod of `group`.
StringMap fingerprints(const model::RayCluster& cluster, const model::GroupSpec& group);

}  // namespace helio::render
