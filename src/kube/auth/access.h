#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "net/http.h"
#include "os/files.h"

namespace helio::kube {

/// Given in place, or in a file that may be replaced while we run. Text in place wins.
struct Pem {
  std::string text = {};
  os::Path file = {};
};

/// A program that prints credentials, as cloud providers' kubeconfigs use.
struct ExecPlugin {
  std::string command;
  Strings arguments;
  StringMap environment;  ///< All of it: ours, with the kubeconfig's on top.
  std::string api_version;
  std::string interactive_mode;
  std::string install_hint;
  Json cluster_info;  ///< Null unless the plugin asks for it.
};

/// A user of a kubeconfig whose `auth-provider` has a refresh token.
struct OidcUser {
  os::Path file;
  std::string name;
  StringMap environment;  ///< For the proxy to its issuer.
};

/// Where an API server is and who we are to it.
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
};

struct AccessOptions {
  os::Path kubeconfig = {};  ///< Used alone if given, and must exist.
  std::string context = {};
  os::Path service_account_folder = "/var/run/secrets/kubernetes.io/serviceaccount";

  // What kubectl's flags can put in place of the context's choices.
  std::string cluster = {};
  std::string user = {};
  JsonObject cluster_fields = {};  ///< As a kubeconfig has them.
  JsonObject user_fields = {};
  bool prefers_home_file = false;  ///< To the Pod's service account, as kubectl does.
};

/// Tries the given file, KUBECONFIG, the Pod's service account and ~/.kube/config, in that order.
/// Throws Error.
Access find_access(const AccessOptions& options, const StringMap& environment);

}  // namespace helio::kube
