#pragma once

#include "kube/client.h"

namespace helio::remote {

/// For the spec of a cluster that was made from flags or a request: gives its containers what the namespace's
/// Pod Security level demands. Elsewhere they stay as they are, since the restricted level rules out root,
/// and sudo in Ray's images.
Task<> fit_to_pod_security(kube::Client& client, std::string ns, Json& cluster_spec);

}  // namespace helio::remote
