#pragma once

#include "plan/cluster_pass.h"

namespace helio::plan {

/// Creates, repairs and removes the cluster's Services, RBAC, Secret and Ingress. Returns whether Pods may
/// start: they must not join another cluster through its head Service, or read the token of an earlier one.
bool keep_companions(ClusterPass& pass);

}  // namespace helio::plan
