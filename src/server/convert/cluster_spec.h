#pragma once

#include <string>

#include "base/json.h"
#include "base/problem.h"
#include "proto/cluster.pb.h"
#include "server/convert/variables.h"

/// Converts between the protobuf message ClusterSpec and the spec of a RayCluster.
namespace helio::server {

/// The values that a ClusterSpec inherits from its enclosing message.
struct ClusterDefaults {
  FieldPath path;  ///< The path of the enclosing message.
  std::string version;
  Variables variables = {};
  bool serves = false;  ///< The head gets Serve's ports.
};

/// Compute templates are not applied yet: call `apply_templates` next. Throws Failure.
Json cluster_spec_of(const proto::ClusterSpec& message, const ClusterDefaults& defaults);

/// The fields of a RayCluster's spec that a ClusterSpec message sets.
const Strings& cluster_spec_fields();

void read_cluster_spec(JsonView spec, proto::ClusterSpec& message);

}  // namespace helio::server
