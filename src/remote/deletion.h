#pragma once

#include "kube/client.h"
#include "os/console.h"

namespace helio::remote {

/// Deletes the object with `ref.uid`, and waits a few seconds for it to go. If no operator finalizes a job or
/// a service, this does it instead. Returns "" if the object is gone, or else the end of a sentence such as
/// "is being deleted, and still waits for ...".
Task<std::string> remove_and_wait(kube::Client& client, ObjectRef ref, const StringMap& environment,
                                  const os::Console& console);

/// Removes the operator's finalizer from one of Ray's objects. Returns whether it had that.
Task<bool> release_from_operator(kube::Client& client, ObjectRef ref);

}  // namespace helio::remote
