#pragma once

#include "model/kinds.h"
#include "plan/core/observed.h"

/// Finds clusters in the caches. Their index key is their service's name, or else their owner's UID.
namespace helio::plan {

inline std::optional<model::RayCluster> find_cluster(const Observed& observed, const std::string& ns,
                                                     const std::string& name) {
  const StoredObject* found = observed.find(model::kRayCluster, ns, name);
  return found != nullptr ? std::optional(model::RayCluster::from(found->parse())) : std::nullopt;
}

/// `owner` is a job or a pool.
inline std::vector<model::RayCluster> clusters_controlled_by(const Observed& observed,
                                                             const ObjectRef& owner) {
  return parse_all<model::RayCluster>(observed.indexed(model::kRayCluster, owner.ns, owner.uid));
}

/// The name of the service that a cluster was made for, or an empty string.
inline std::string service_of(const ControllerRef& owner, const ControllerRef& origin) {
  if (owner.kind == model::kRayService) return owner.name;
  return origin.kind == model::kRayService ? origin.name : "";
}

}  // namespace helio::plan
