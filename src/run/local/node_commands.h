#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "model/cluster/cluster.h"
#include "os/platform.h"
#include "os/process.h"

namespace helio::run::local {

/// A cluster to run, with the ConfigMaps and Secrets from its manifest.
struct Workload {
  std::string name;
  std::string ns;
  std::string creator_kind;
  model::ClusterSpec spec;
  std::vector<Json> other_objects;
  StringMap mounts = {};  ///< Folders, by the paths at which the nodes see them.
};

/// The machine and folder that a cluster runs in.
struct Site {
  os::Path ray;
  os::Path folder;  ///< Private to this run.
  StringMap environment;
  os::Machine machine;
  /// Returns a free port. Its argument is the preferred port, or 0.
  std::function<uint16_t(uint16_t)> claim_port;

  [[nodiscard]] os::Path token_file() const { return folder / "token"; }
  [[nodiscard]] os::Path hook_file() const { return folder / "hook" / "helio_confine.py"; }
};

struct NodeCommand {
  std::string name;
  os::Command command;
  uint16_t agent_port = 0;
};

struct ClusterCommands {
  std::vector<NodeCommand> nodes;  ///< Head first.
  uint16_t gcs_port = 0;
  uint16_t dashboard_port = 0;
  bool needs_token = false;
};

/// The `ray start` of each node: with the flags and variables that its Pod would have, except for those
/// that must differ for many nodes to share one machine and be reachable from nowhere else.
ClusterCommands node_commands(const Workload& workload, const Site& site);

}  // namespace helio::run::local
