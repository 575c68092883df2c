#pragma once

#include "model/job/job.h"

namespace helio::inspect {

/// Warns about settings that are valid but often cause trouble.
void advise(const model::ClusterSpec& spec, Problems& problems);
void advise(const model::JobSpec& job, const StringMap& annotations, Problems& problems);

}  // namespace helio::inspect
