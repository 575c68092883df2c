#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"
#include "model/cluster/status.h"

/// What `get` and `job list` show.
namespace helio::inspect {

struct Listing {
  struct Row {
    std::string name;
    std::string reference;  ///< For `-o name`.
    std::string identity;   ///< Unique in the listing.
    Json object;
    Strings cells;
  };

  Strings headings;
  std::vector<Row> rows = {};
  size_t wide_columns = 0;             ///< How many of the last columns are only for `-o wide`.
  bool starts_with_namespace = false;  ///< The first column is only for `--all-namespaces`.
};

Listing list_clusters(const std::vector<Json>& clusters, Time now);
/// What `list_groups` and `list_nodes` take in place of a Pod. It holds the Pod itself only `with_object`.
Json summary_of(JsonView pod, bool with_object);
Listing list_groups(const std::vector<Json>& clusters, const std::vector<Json>& pods);
Listing list_nodes(const std::vector<Json>& pods, Time now);
Listing list_jobs(const std::vector<Json>& jobs, Time now);
Listing list_services(const std::vector<Json>& services, Time now);
Listing list_cron_jobs(const std::vector<Json>& cron_jobs, Time now);
Listing list_pools(const std::vector<Json>& pools, Time now);
/// For a kind that has no listing of its own.
Listing list_any(const std::vector<Json>& objects, Time now);
/// Lists compute templates from their ConfigMaps. Adds an error to `unreadable` for each malformed one.
Listing list_templates(const std::vector<Json>& config_maps, Time now, Strings& unreadable);
/// From Ray's answer to `GET /api/jobs/`.
Listing list_ray_jobs(JsonView jobs, Time now);

/// The cluster's current state. `status.state` is not enough: it is empty at first, and then stays "ready".
std::string cluster_state(const model::ClusterStatus& status);
/// "Ready", or else the reason why the Pod is not, or its phase.
std::string pod_state(JsonView pod);

}  // namespace helio::inspect
