#pragma once

#include "kube/client.h"

namespace helio::remote {

/// What `helio why` reports of each cluster, job and service that is not plainly well. An empty `ns` means
/// all namespaces. A job's or a service's cluster is covered by its report, and a job that has ended is left
/// out.
Task<std::vector<Json>> reports_on_unwell(kube::Client& client, std::string ns);

}  // namespace helio::remote
