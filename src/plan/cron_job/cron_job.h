#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

/// The next step for a stored RayCronJob. Of the ticks that have passed since the last, it serves the newest.
Plan plan_cron_job(JsonView object, const Inputs& inputs);

}  // namespace helio::plan
