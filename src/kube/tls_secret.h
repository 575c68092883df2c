#pragma once

#include "kube/api.h"
#include "net/certificate.h"
#include "net/http.h"

namespace helio::kube {

/// The certificate and key in a Secret of type kubernetes.io/tls. Throws Error.
Task<net::Certificate> read_tls_secret(Api& api, std::string ns, std::string name);

/// For calling a Ray node of the cluster whose certificate authority is in this Secret. Throws Error.
Task<net::TlsOptions> client_of_authority(Api& api, std::string ns, std::string name);

}  // namespace helio::kube
