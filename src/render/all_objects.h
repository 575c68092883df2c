#pragma once

#include <string_view>
#include <vector>

#include "model/job/job.h"
#include "model/service/service.h"
#include "render/settings.h"

namespace helio::render {

/// What a cluster has besides Pods. `token` fills a generated Secret. `head_auth` is as for `Auth`.
std::vector<Json> cluster_resources(const model::RayCluster& cluster, std::string_view token,
                                    const Settings& settings, JsonView head_auth = {});

/// Everything that the operator creates for a new object. Where it would draw random characters these have
/// fixed ones, and a Secret has no token.
std::vector<Json> all_objects(const model::RayCluster& cluster, const Settings& settings);
/// `selected` is the cluster that `clusterSelector` names, if that is known.
std::vector<Json> all_objects(model::RayJob job, const model::RayCluster* selected, const Settings& settings);

std::vector<Json> all_objects(const model::RayService& service, const Settings& settings);

}  // namespace helio::render
