#pragma once

#include <string>

#include "plan/service/pass.h"

namespace helio::plan {

/// The cluster that the serve Service selects. Empty if there is none.
std::string selected_cluster(const ServicePass& pass);
/// Whether a Service or a route, as it is now, sends requests to the cluster.
bool gets_requests(const ServicePass& pass, const std::string& cluster);

/// Points the serve Service, and those of the head, at `cluster`.
void send_requests_to(ServicePass& pass, const model::RayCluster& cluster);

struct Split {
  bool is_written = false;    ///< The route has the shares that the status has.
  bool is_in_effect = false;  ///< And the Gateway's controller has accepted that.
};

/// With incremental upgrades: keeps each cluster's own Service, the Gateway and its route.
Split split_requests(ServicePass& pass, const model::RayCluster& active);

}  // namespace helio::plan
