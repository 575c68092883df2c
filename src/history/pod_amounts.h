#pragma once

#include "history/holdings.h"

namespace helio::history {

/// What a Pod holds on its node, by the keys of `Holding::seconds`.
Resources resources_held_by(JsonView pod);

/// The GPUs of all models.
double gpus_in(const Resources& resources);

/// What a cluster is for, such as "rayjob/train", or "raycluster/dev" for one that stands alone.
std::string workload_of(JsonView cluster);

}  // namespace helio::history
