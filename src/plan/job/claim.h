#pragma once

#include "plan/job/pass.h"

/// A job claims a pool's spare, or the cluster that an earlier run has kept for it, with one write that only
/// one job can win. It then names the cluster in its status. After a crash between the two writes,
/// `claimed_cluster` finds the claim.
namespace helio::plan {

/// The name of the cluster that a new attempt has claimed, or an empty string.
std::string claimed_cluster(JobPass& pass);

/// Tries to claim a cluster. Returns false if the job must create its own.
bool is_claiming(JobPass& pass);

}  // namespace helio::plan
