#pragma once

#include <string>

#include "kube/client.h"

namespace helio::server {

/// Replaces the `computeTemplate` key of each group in the request's body with that template's settings. A
/// body without such keys is unchanged. Throws net::Unacceptable or Failure for invalid requests.
Task<> expand_templates(kube::Client& client, std::string ns, net::Request& request);

}  // namespace helio::server
