#pragma once

#include "kube/auth/access.h"
#include "operator/settings.h"
#include "os/task.h"

namespace helio::op {

/// Runs the operator until SIGTERM or SIGINT. Throws Error if it cannot start, or loses its lease.
Task<> run_operator(Settings settings, kube::Access access);

}  // namespace helio::op
