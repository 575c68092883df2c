#pragma once

#include "plan/job/pass.h"

/// What a job that has ended must not lose with its cluster.
namespace helio::plan {

/// How much of what is `due` may be deleted now, without losing the job's log or its output files.
model::DeletionPolicy spare_results(JobPass& pass, model::DeletionPolicy due);

}  // namespace helio::plan
