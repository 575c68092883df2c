#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Sets the TokenRequired condition from the running head. A replacement head keeps the mode recorded there.
void observe_auth(ClusterPass& pass);

/// Replaces the workers of a group that cannot join the head, since only one of the two uses tokens.
void replace_workers_of_another_auth_mode(ClusterPass& pass, const model::GroupSpec& group,
                                          const Pods& workers);

}  // namespace helio::plan
