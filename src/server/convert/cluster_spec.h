#pragma once

#include <string>

#include "server/convert/variables.h"

/// Between the message ClusterSpec and the spec of a RayCluster.
namespace helio::server {

/// What a spec takes from the message around it.
struct ClusterDefaults {
  FieldPath path;  ///< Of that message.
  std::string version;
  Variables variables = {};
  bool serves = false;  ///< The head gets Serve's ports.
};

/// The groups are as yet without what their compute templates give. Throws Failure.
Json cluster_spec_of(const proto::ClusterSpec& message, const ClusterDefaults& defaults);

/// The fields of a RayCluster's spec that the message stands for.
const Strings& cluster_spec_fields();

void read_cluster_spec(JsonView spec, proto::ClusterSpec& message);

}  // namespace helio::server
