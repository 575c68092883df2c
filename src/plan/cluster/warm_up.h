#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

inline constexpr const char* kWarmUpJob = "heliostat-warm-up";

/// Has a pool's spare run one empty job, which makes Ray's job agent connect and load what it needs.
void warm_up(ClusterPass& pass);

}  // namespace helio::plan
