#pragma once

#include "kube/auth/exec_plugin.h"

namespace helio::kube {

/// The user's id token, from the kubeconfig as it is now. If that has expired or is `refused`, the issuer is
/// asked for another, which is saved there as kubectl does: the old refresh token may be void from then on.
/// Throws Error.
Task<IssuedCredential> current_id_token(OidcUser user, std::string refused, Time now);

}  // namespace helio::kube
