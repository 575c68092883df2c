#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "net/http.h"
#include "os/files.h"

namespace helio::kube {

/// PEM data, given inline or as a file that may be rotated while we run. `text` takes precedence.
struct Pem {
  std::string text = {};
  os::Path file = {};
};

/// A program that prints credentials, as cloud providers' kubeconfigs use.
struct ExecPlugin {
  std::string command;
  Strings arguments;
  StringMap environment;  ///< Our own environment plus the kubeconfig's overrides.
  std::string api_version;
  std::string interactive_mode;
  std::string install_hint;
  Json cluster_info;  ///< Null unless the plugin asks for it.
};

/// A kubeconfig user whose `auth-provider` has a refresh token.
struct OidcUser {
  os::Path file;
  std::string name;
  StringMap environment;  ///< Selects the proxy for reaching the OIDC issuer.
};

/// The address of an API server and the credentials for it.
struct Access {
  net::Url server;
  std::optional<net::Url> proxy = {};
  Pem authorities = {};
  std::string server_name = {};
  bool insecure = false;

  Pem certificate = {};
  Pem key = {};
  std::string token = {};
  os::Path token_file = {};
  std::optional<ExecPlugin> exec = {};
  std::optional<OidcUser> oidc = {};
  net::Headers headers = {};  ///< Impersonation, and basic authentication.

  std::string ns = "default";
  std::string context = {};
  Duration request_timeout = 60s;

  /// For requests with somebody else's token. Kubernetes would prefer a client certificate to that.
  [[nodiscard]] Access without_identity() const {
    return {.server = server,
            .proxy = proxy,
            .authorities = authorities,
            .server_name = server_name,
            .insecure = insecure};
  }
};

struct AccessOptions {
  os::Path kubeconfig = {};  ///< Used alone if given, and must exist.
  std::string context = {};
  os::Path service_account_folder = "/var/run/secrets/kubernetes.io/serviceaccount";

  // Overrides for the context, as given by kubectl's flags.
  std::string cluster = {};
  std::string user = {};
  JsonObject cluster_fields = {};  ///< In the kubeconfig's format.
  JsonObject user_fields = {};
  bool prefers_home_file = false;  ///< Try ~/.kube/config before the service account, as kubectl does.
};

/// Tries the given file, KUBECONFIG, the Pod's service account and ~/.kube/config, in that order.
/// Throws Error.
Access find_access(const AccessOptions& options, const StringMap& environment);

}  // namespace helio::kube
