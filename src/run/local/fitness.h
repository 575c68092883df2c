#pragma once

#include "model/cluster/cluster.h"
#include "os/platform.h"

/// Checks how a cluster's spec fits on one machine.
namespace helio::run::local {

/// The names of the fields in use that mean nothing without Kubernetes, each once.
Strings meaningless_fields(const model::ClusterSpec& spec);

/// Too many CPUs or GPUs are a warning, since Ray only counts them. Too little memory is an error.
void check_capacity(const model::ClusterSpec& spec, const os::Machine& machine, Problems& problems);

/// The size of a node's object store: what Ray would choose in its Pod, within its share of this machine.
int64_t object_store_bytes(const model::ClusterSpec& spec, const model::GroupSpec& group,
                           const os::Machine& machine);

}  // namespace helio::run::local
