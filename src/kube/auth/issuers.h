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

/// The claims of a JWT, or null. The signature is not verified: the API server does that.
Json claims_of(const std::string& token);
/// The time of a JWT's `exp` claim, if it has one.
std::optional<Time> expiry_in(JsonView claims);

/// Sends a request to an OIDC issuer's `url`. `authorities` is a CA bundle, or empty for the system's.
Task<net::Response> send_to_issuer(std::string url, net::Request request, std::string authorities,
                                   const StringMap& environment);

}  // namespace helio::kube
