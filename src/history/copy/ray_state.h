#pragma once

#include "history/open_run.h"
#include "ray/dashboard_client.h"

/// Saves what Ray's dashboard knows. Only fields that are named here are kept, since others repeat the
/// runtime environment with its secrets. These functions throw Error.
namespace helio::history {

/// Tells under which name the logs of each of Ray's nodes are stored.
struct NodeNames {
  StringMap by_address;
  StringMap by_id;  ///< Kept from when a node is first seen, since a later Pod may get its address.
};

/// Saves the nodes, actors, tasks and `jobs` in a folder for the head's session.
Task<> save_ray_state(ray::DashboardClient& dashboard, OpenRun& run, JsonArray jobs, NodeNames& names);
Task<> save_failed_tasks(ray::DashboardClient& dashboard, OpenRun& job);
/// Ray's record of a job, as `save_ray_state` keeps it.
Json job_to_keep(JsonView job, Mask& mask);

/// A node as its target knows it.
struct NodeFacts {
  std::string name;
  std::string ip;
  bool is_head = false;
  Json asked = {};  ///< Its "cpu", "memory" and "gpus". If null, what it offers Ray counts.
};

/// The use of resources at one moment.
struct UsageSample {
  std::string lines;  ///< A line of JSON for each node.
  Json total;
  std::map<std::string, double> idle_gpus;  ///< By node. A node that says nothing of its GPUs is left out.
};

/// `summary` is the dashboard's answer to /nodes?view=summary. Nodes that share an address count once.
UsageSample read_usage(JsonView summary, const std::vector<NodeFacts>& nodes, Time now);
/// Raises each amount in `peak` to that in `total`.
void raise_peak(Json& peak, JsonView total);

}  // namespace helio::history
