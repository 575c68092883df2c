#pragma once

#include <functional>

#include "kube/client.h"
#include "os/console.h"

namespace helio::remote {

/// Returns the object once `is_reached`, however long that takes, and says meanwhile what it waits for.
/// Throws Error if the object is deleted, or its spec is refused.
Task<Json> wait_until(kube::Client& client, ObjectRef ref, std::function<bool(JsonView)> is_reached,
                      const os::Console& console);

bool is_provisioned(JsonView cluster);
bool job_has_ended(JsonView job);
/// Whether the RayJob's cluster is ready for the job, or the RayJob has ended.
bool job_can_be_submitted(JsonView job);

}  // namespace helio::remote
