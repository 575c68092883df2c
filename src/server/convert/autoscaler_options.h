#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "proto/cluster.pb.h"

namespace helio::server {

/// Throws Failure.
Json autoscaler_options_of(const proto::AutoscalerOptions& message, const FieldPath& path);
void read_autoscaler_options(JsonView options, proto::AutoscalerOptions& message);

}  // namespace helio::server
