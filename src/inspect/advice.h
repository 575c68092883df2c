#pragma once

#include "model/cluster.h"

namespace helio::inspect {

/// Warns of what is valid, but usually regretted.
void advise(const model::ClusterSpec& spec, Problems& problems);

}  // namespace helio::inspect
