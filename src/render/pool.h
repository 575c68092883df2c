#pragma once

#include "model/job/job.h"
#include "model/pool/pool.h"
#include "render/settings.h"

namespace helio::render {

/// Label on a spare cluster: the name of its RayClusterPool.
inline constexpr const char* kPool = "heliostat.dev/pool";

/// A spare cluster. It inherits none of the pool's metadata, so that its Pods depend only on the template.
Json spare_cluster(const model::RayClusterPool& pool, std::string_view suffix);

/// False once the pool's template, or the spare itself, has been edited.
bool is_up_to_date(const model::RayCluster& spare, const model::RayClusterPool& pool);

/// Whether the job's own cluster would have exactly the same Pods as the pool's spare clusters.
bool suits(const model::RayClusterPool& pool, const model::RayJob& job, const Settings& settings);

/// The merge patch that hands a spare cluster to the job. It fails if the spare changed since it was read.
Json claim(const model::RayCluster& spare, const model::RayJob& job, const Settings& settings);

}  // namespace helio::render
