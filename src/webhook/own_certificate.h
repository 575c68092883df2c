#pragma once

#include <string>

#include "kube/api.h"
#include "net/certificate.h"

namespace helio::webhook {

/// Returns the certificate for the Service `name` from the Secret `name`, which all replicas share and which
/// is created if missing. Makes both webhook configurations called `name` trust it. Throws Error.
Task<net::Certificate> keep_own_certificate(kube::Api& api, std::string ns, std::string name);

}  // namespace helio::webhook
