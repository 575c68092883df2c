#pragma once

#include <optional>
#include <string>

#include "model/cron_job/cron_job.h"

namespace helio::render {

/// The RayJob for one tick. Its name includes the tick's minute, so that it cannot be created twice.
Json scheduled_job(const model::RayCronJob& cron, Time tick);
std::optional<Time> minute_of_scheduled_job(const std::string& name);

}  // namespace helio::render
