#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "proto/cluster.pb.h"

namespace helio::server {

using Volumes = google::protobuf::RepeatedPtrField<proto::Volume>;

/// A container's `volumeMounts`, and a Pod's `volumes`. They throw Failure.
JsonArray mounts_of(const Volumes& volumes, const FieldPath& path);
JsonArray pod_volumes_of(const Volumes& volumes, const FieldPath& path);

void read_mounts(JsonView mounts, Volumes& volumes);
/// Skips volumes of a type that the protobuf message cannot express.
void read_volumes(JsonView mounts, JsonView pod_volumes, Volumes& volumes);

}  // namespace helio::server
