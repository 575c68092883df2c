#pragma once

#include "plan/job_pass.h"

namespace helio::plan {

/// The Running phase: submits in HTTPMode, mirrors Ray's view of the job, and ends the attempt.
void follow_running_job(JobPass& pass);

/// Whether a `jobStatus` is one that never changes again.
bool is_final(std::string_view ray_status);

}  // namespace helio::plan
