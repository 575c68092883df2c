#pragma once

#include <string>
#include <vector>

#include "model/cluster/cluster.h"

namespace helio::run::local {

/// The values that the downward API would give the node's Pod.
struct NodeIdentity {
  std::string cluster;
  std::string ns;
  std::string name;
};

/// The variables that the kubelet would give a group's Ray container from its `env` and `envFrom`.
/// ConfigMaps and Secrets are looked for among `objects`; what cannot be found is left out with a warning.
StringMap container_env(const model::GroupSpec& group, const NodeIdentity& node,
                        const std::vector<Json>& objects, Problems& problems);

}  // namespace helio::run::local
