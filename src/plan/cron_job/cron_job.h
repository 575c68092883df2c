#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

/// The next step for a stored RayCronJob. If several scheduled times have passed, only the newest gets a job.
Plan plan_cron_job(JsonView object, const Inputs& inputs);

}  // namespace helio::plan
