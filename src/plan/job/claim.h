#pragma once

#include "plan/job/pass.h"

/// A job takes a pool's spare by one write to that cluster, which only one job can win, and names it in its
/// status only afterwards. A crash between the two leaves the claim to be found.
namespace helio::plan {

/// The name of the cluster that a new attempt has claimed, or an empty string.
std::string claimed_cluster(JobPass& pass);

/// Tries for a spare. Returns false if the job is to start a cluster of its own.
bool is_claiming(JobPass& pass);

}  // namespace helio::plan
