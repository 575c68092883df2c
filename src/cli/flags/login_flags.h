#pragma once

#include "cli/flags/flags.h"
#include "console/setup.h"

namespace helio::cli {

/// How users log in to the console in the cluster. `helio install` passes these on to `helio recorder`.
inline void declare_login(Flags& flags, std::string& url, console::OidcSettings& oidc) {
  flags.option("--console-url", url, "URL", "The address at which users open it; required for OIDC");
  flags.option("--oidc-issuer", oidc.issuer, "URL", "An OIDC issuer that Kubernetes' API server trusts too");
  flags.option("--oidc-client-id", oidc.client_id, "ID", "The console's client at that issuer");
  flags.option("--oidc-scopes", oidc.scopes, "A,B",
               "By default email, profile, groups and offline_access, as far as it has them");
}

}  // namespace helio::cli
