#pragma once

#include "plan/service/pass.h"

namespace helio::plan {

/// Returns whether the service is suspended, or on its way there or back. Once begun, that runs to its end.
bool follow_suspension(ServicePass& pass);

/// Suspends and resumes the clusters as `rayClusterConfig.suspend` says, which is how Kueue preempts a
/// service. Returns whether any needed that.
bool pass_on_cluster_suspension(ServicePass& pass);

}  // namespace helio::plan
