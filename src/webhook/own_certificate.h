#pragma once

#include <string>

#include "kube/api.h"
#include "net/certificate.h"

namespace helio::webhook {

/// The certificate of the Service `name`, from the Secret of that name, which is made if need be and which
/// all replicas share. The two webhook configurations of that name are made to trust it. Throws Error.
Task<net::Certificate> keep_own_certificate(kube::Api& api, std::string ns, std::string name);

}  // namespace helio::webhook
