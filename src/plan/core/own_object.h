#pragma once

#include "plan/core/plan.h"

/// A patch of one field that applies only to the resourceVersion that was read.
namespace helio::plan {

Patch guarded_patch(const ObjectMeta& meta, JsonPath path, Json value);

/// Adds or removes one finalizer.
Action set_finalizer(const ObjectMeta& meta, std::string_view finalizer, bool wanted);

}  // namespace helio::plan
