#pragma once

#include "webhook/verdict.h"

namespace helio::webhook {

enum class Rules : uint8_t { kTpu, kTpuAndNames };

/// For an object of one of Ray's kinds. An update is denied only for faults that it adds, so that an object
/// which is there already can still be scaled and deleted.
Verdict validate(JsonView request, Rules rules);

}  // namespace helio::webhook
