#pragma once

#include "kube/client.h"
#include "os/console.h"

namespace helio::remote {

/// Deletes the incarnation `ref.uid`, and waits a few seconds for it to go. If no operator comes for a job or
/// a service, its last steps are taken here. Returns what the object still waits for, as the end of a
/// sentence about it, or an empty string if it is gone.
Task<std::string> remove_and_wait(kube::Client& client, ObjectRef ref, const StringMap& environment,
                                  const os::Console& console);

/// Removes the operator's finalizer from one of Ray's objects. Returns whether it had that.
Task<bool> release_from_operator(kube::Client& client, ObjectRef ref);

}  // namespace helio::remote
