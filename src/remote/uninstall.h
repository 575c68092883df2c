#pragma once

#include "kube/client.h"
#include "os/console.h"
#include "render/install.h"

namespace helio::remote {

/// Removes what `helio install` made for the operator in `installation.ns`, and then the finalizers that only
/// it would have removed. The CRDs, the Namespace and all that runs stay. It may be repeated. Throws Error.
Task<> uninstall(kube::Client& client, render::Installation installation, const os::Console& console);

}  // namespace helio::remote
