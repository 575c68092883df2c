#pragma once

#include <string>

#include "plan/service/pass.h"

namespace helio::plan {

/// The cluster that the serve Service selects. Empty if there is none.
std::string selected_cluster(const ServicePass& pass);
/// Whether a Service or a route, as it is now, sends requests to the cluster.
bool gets_requests(const ServicePass& pass, const std::string& cluster);

/// Points the serve Service and the head Services at `cluster`.
void send_requests_to(ServicePass& pass, const model::RayCluster& cluster);

struct Split {
  bool is_written = false;    ///< The HTTPRoute's weights match the status.
  bool is_in_effect = false;  ///< The Gateway's controller has also accepted them.
};

/// With incremental upgrades: keeps each cluster's own Service, the Gateway and its route.
Split split_requests(ServicePass& pass, const model::RayCluster& active);

}  // namespace helio::plan
