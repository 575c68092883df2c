#pragma once

#include <optional>
#include <string>

#include "kube/auth/access.h"
#include "os/task.h"

/// The sources of credentials that expire: exec plugins and OIDC.
namespace helio::kube {

struct IssuedCredential {
  std::string token;
  std::string certificate;
  std::string key;
  std::optional<Time> expires;
};

/// Runs the plugin once. Throws Error, which never quotes the credential.
Task<IssuedCredential> run_exec_plugin(const ExecPlugin& plugin);

/// Returns the user's ID token, reread from the kubeconfig. If it has expired or equals `refused`, gets a new
/// one from the issuer and saves it to the kubeconfig, as kubectl does, because refreshing may invalidate the
/// old refresh token. Throws Error.
Task<IssuedCredential> current_id_token(OidcUser user, std::string refused, Time now);

}  // namespace helio::kube
