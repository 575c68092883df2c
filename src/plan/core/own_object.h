#pragma once

#include "plan/core/plan.h"

/// Edits to the object being planned. Each holds only for the version that was read.
namespace helio::plan {

Patch guarded_patch(const ObjectMeta& meta, JsonPath path, Json value);

/// Adds or removes one finalizer.
Action set_finalizer(const ObjectMeta& meta, std::string_view finalizer, bool wanted);

}  // namespace helio::plan
