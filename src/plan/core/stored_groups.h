#pragma once

namespace helio::plan {

/// The member of a cached cluster that `stored_worker_groups` reads. The API server never has it.
inline constexpr const char* kStoredGroups = "storedWorkerGroupSpecs";

}  // namespace helio::plan
