#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Brings the head and the workers toward the spec.
void keep_nodes(ClusterPass& pass);

void remove_all_pods(ClusterPass& pass, const std::string& why);

}  // namespace helio::plan
