#pragma once

#include <string_view>
#include <vector>

#include "model/job/job.h"
#include "model/service/service.h"
#include "render/settings.h"

namespace helio::render {

/// A cluster's Services, RBAC, token, Ingress and PodGroup. `token` goes into a generated Secret. See `Auth`
/// for `head_auth`.
std::vector<Json> cluster_resources(const model::RayCluster& cluster, std::string_view token,
                                    const Settings& settings, JsonView head_auth = {});

/// Everything that the operator would create for a new object. Random name suffixes are replaced by fixed
/// ones, and Secrets have no data.
std::vector<Json> all_objects(const model::RayCluster& cluster, const Settings& settings);
/// `selected` is the cluster that `clusterSelector` names, if that is known.
std::vector<Json> all_objects(model::RayJob job, const model::RayCluster* selected, const Settings& settings);

std::vector<Json> all_objects(const model::RayService& service, const Settings& settings);

}  // namespace helio::render
