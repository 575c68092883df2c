#pragma once

#include "kube/auth/exec_plugin.h"

namespace helio::kube {

/// Returns the user's ID token, reread from the kubeconfig. If it has expired or equals `refused`, gets a new
/// one from the issuer and saves it to the kubeconfig, as kubectl does, because refreshing may invalidate the
/// old refresh token. Throws Error.
Task<IssuedCredential> current_id_token(OidcUser user, std::string refused, Time now);

}  // namespace helio::kube
