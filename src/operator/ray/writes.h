#pragma once

#include "operator/ray/head_access.h"

namespace helio::op {

/// Sends one write to its head, and reports a failure instead of throwing it. The caller sets `at`.
Task<plan::WriteOutcome> send_to_ray(HeadAccess& access, plan::RayWrite write);

}  // namespace helio::op
