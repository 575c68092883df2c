#pragma once

#include <string>

#include "plan/job/pass.h"

/// The submitter Job of K8sJobMode. It copies the log and may submit, but only Ray decides the outcome.
namespace helio::plan {

/// Why the submitter does not start. Empty if it has started, or is only starting.
std::string why_submitter_is_stuck(JobPass& pass);

/// For a job that has ended: deletes a submitter that could only submit too late, or find no cluster.
void remove_useless_submitter(JobPass& pass);

}  // namespace helio::plan
