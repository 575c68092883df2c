#pragma once

#include <string>

#include "kube/client.h"

namespace helio::server {

/// If groups in the body of `request` have the key `computeTemplate`, puts what those templates say in its
/// place. Any other body stays as it is. Throws net::Unacceptable or Failure for the caller's mistakes.
Task<> expand_templates(kube::Client& client, std::string ns, net::Request& request);

}  // namespace helio::server
