#pragma once

#include "plan/job/pass.h"

/// Delays a finished job's cleanup until its log and output files are safe.
namespace helio::plan {

/// How much of what is `due` may be deleted now, without losing the job's log or its output files.
model::DeletionPolicy spare_results(JobPass& pass, model::DeletionPolicy due);

}  // namespace helio::plan
