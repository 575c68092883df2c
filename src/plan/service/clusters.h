#pragma once

#include "plan/service/pass.h"

namespace helio::plan {

/// Annotates clusters that another operator created with their spec's hash. Returns whether any needed it.
bool adopt_clusters(ServicePass& pass);

/// Sets `member.is_current`, and applies the spec edits that need no new cluster.
void compare_with_spec(ServicePass& pass, Member& member);

/// Names, creates or abandons the pending cluster.
void choose_pending_cluster(ServicePass& pass);

/// Deletes the clusters that are not active, pending or receiving requests, after the deletion delay.
void retire_clusters(ServicePass& pass);

}  // namespace helio::plan
