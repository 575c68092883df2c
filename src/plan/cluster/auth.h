#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Sets the condition that says whether the head asks for a token. A head that replaces it follows that.
void observe_auth(ClusterPass& pass);

/// Replaces the workers of a group that cannot join the head, since only one of the two uses tokens.
void replace_workers_of_another_auth_mode(ClusterPass& pass, const model::GroupSpec& group,
                                          const Pods& workers);

}  // namespace helio::plan
