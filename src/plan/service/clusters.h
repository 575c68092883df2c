#pragma once

#include "plan/service/pass.h"

namespace helio::plan {

/// Says on the clusters that another operator made which spec they come from. Returns whether any needed
/// that.
bool adopt_clusters(ServicePass& pass);

/// Finds out whether the member is current, and passes on the edits that need no new cluster.
void compare_with_spec(ServicePass& pass, Member& member);

/// Names, makes or gives up the pending cluster.
void choose_pending_cluster(ServicePass& pass);

/// Deletes, after the delay, the clusters to which nothing leads.
void retire_clusters(ServicePass& pass);

}  // namespace helio::plan
