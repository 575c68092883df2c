#pragma once

#include "webhook/verdict.h"

namespace helio::webhook {

enum class Rules : uint8_t { kTpu, kTpuAndNames };

/// Validates an admission request for a Ray custom resource. An update is denied only for errors that it
/// introduces, so that an existing invalid object can still be scaled and deleted.
Verdict validate(JsonView request, Rules rules);

}  // namespace helio::webhook
