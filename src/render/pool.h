#pragma once

#include "model/job/job.h"
#include "model/pool/pool.h"
#include "render/settings.h"

namespace helio::render {

/// The label of a spare cluster, with its pool's name.
inline constexpr const char* kPool = "heliostat.dev/pool";

/// It inherits nothing of the pool's metadata, so that its Pods follow from the template alone.
Json spare_cluster(const model::RayClusterPool& pool, std::string_view suffix);

/// False once the pool's template, or the spare itself, has been edited.
bool is_up_to_date(const model::RayCluster& spare, const model::RayClusterPool& pool);

/// Whether the job would get just the Pods that the pool's spares have.
bool suits(const model::RayClusterPool& pool, const model::RayJob& job, const Settings& settings);

/// The merge patch that makes a spare the job's own. It holds only for the version that was read.
Json claim(const model::RayCluster& spare, const model::RayJob& job, const Settings& settings);

}  // namespace helio::render
