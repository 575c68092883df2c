#pragma once

#include "plan/service/pass.h"

namespace helio::plan {

/// Handles `spec.suspend`; a suspension that has begun always completes. True if the pass must stop here.
bool follow_suspension(ServicePass& pass);

/// Suspends and resumes the clusters as `rayClusterConfig.suspend` says, which is how Kueue preempts a
/// service. Returns whether any needed that.
bool pass_on_cluster_suspension(ServicePass& pass);

}  // namespace helio::plan
