#pragma once

#include <vector>

#include "model/cluster/cluster.h"

namespace helio::layout {

/// One Ray node: a host of a replica of a group.
struct Node {
  const model::GroupSpec* group = nullptr;
  int64_t replica = 0;
  int64_t host = 0;
};

/// Lists every node of a new cluster, head first. The list can be huge, so check `desired_worker_pods` first.
inline std::vector<Node> nodes_of(const model::ClusterSpec& spec) {
  std::vector<Node> nodes;
  for (const model::GroupSpec* group : spec.groups()) {
    for (int64_t pod = 0; pod < group->desired_pods(); ++pod) {
      nodes.push_back({.group = group, .replica = pod / group->hosts, .host = pod % group->hosts});
    }
  }
  return nodes;
}

}  // namespace helio::layout
