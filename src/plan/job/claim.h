#pragma once

#include "plan/job/pass.h"

/// A job claims a pool's spare cluster with one write to it, which only one job can win, and then names the
/// cluster in its status. After a crash between the two writes, `claimed_cluster` finds the claim.
namespace helio::plan {

/// The name of the cluster that a new attempt has claimed, or an empty string.
std::string claimed_cluster(JobPass& pass);

/// Tries to claim a spare cluster. Returns false if the job must create its own.
bool is_claiming(JobPass& pass);

}  // namespace helio::plan
