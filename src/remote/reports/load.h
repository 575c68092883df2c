#pragma once

#include "history/copy/ray_state.h"
#include "kube/client.h"
#include "render/pod/amounts.h"

namespace helio::remote {

/// What a cluster holds and uses at this moment.
struct Load {
  ObjectRef cluster;
  std::string workload;  ///< See `history::workload_of`.
  std::string owner;
  render::Totals asked = {};  ///< By its Pods that have a node.
  std::optional<render::Totals> used = {};
  std::optional<Duration> idle_for = {};  ///< Zero while anything runs.
  std::string error = {};                 ///< Why one of those two is unknown.
  std::vector<history::NodeFacts> nodes = {};
  Time head_start = {};
};

/// The load of each cluster that holds anything. An empty `ns` means all namespaces.
Task<std::vector<Load>> measure_loads(kube::Client& client, std::string ns, const StringMap& environment);
/// The load of one cluster.
Task<Load> measure_load(kube::Client& client, ObjectRef cluster, const StringMap& environment);

}  // namespace helio::remote
