#pragma once

#include "plan/service/pass.h"

namespace helio::plan {

/// Gives each cluster its capacity and its share of the requests, or none without incremental upgrades.
void assign_shares(ServicePass& pass);

/// Moves requests to the cluster that the spec asks for: all at once when it can serve, or step by step.
void advance_upgrade(ServicePass& pass);

}  // namespace helio::plan
