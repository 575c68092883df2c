#pragma once

#include "kube/api.h"
#include "plan/core/plan.h"

namespace helio::op {

/// Returns `secret` with the key and the certificate that `request` asks for. Throws Error.
Task<Json> with_generated_key(kube::Api& api, Json secret, plan::KeyRequest request);

}  // namespace helio::op
