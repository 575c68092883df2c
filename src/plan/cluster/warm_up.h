#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

inline constexpr const char* kWarmUpJob = "heliostat-warm-up";

/// Runs one empty job on a pool's spare cluster, so that Ray's job agent connects and loads what it needs.
void warm_up(ClusterPass& pass);

}  // namespace helio::plan
