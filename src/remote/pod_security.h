#pragma once

#include "kube/client.h"

namespace helio::remote {

/// If the namespace enforces the restricted Pod Security level, adds the security context that it demands to
/// a cluster made from flags or a request. Other namespaces do not get it, since it rules out an image that
/// runs as root.
Task<> fit_to_pod_security(kube::Client& client, std::string ns, Json& cluster_spec);

}  // namespace helio::remote
