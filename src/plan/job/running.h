#pragma once

#include "plan/job/pass.h"

namespace helio::plan {

/// The Running phase: submits in HTTPMode, mirrors Ray's view of the job, and ends the attempt.
void follow_running_job(JobPass& pass);

/// Whether a `jobStatus` is one that never changes again.
bool is_final(std::string_view ray_status);

/// The end of the job's log, to follow a message. Empty if the report has none.
std::string log_section(const JobReport& report);

/// Copies Ray's report of the job into the status. Ray must have found the job.
void mirror(JobPass& pass, const JobReport& report);

}  // namespace helio::plan
