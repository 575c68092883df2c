#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Creates, repairs and removes the cluster's Services, RBAC, Secret and Ingress. Returns whether Pods may
/// start: they must not join another cluster through its head Service, or read the token of an earlier one.
bool keep_resources(ClusterPass& pass);

}  // namespace helio::plan
