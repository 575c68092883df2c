#pragma once

#include <memory>

#include "history/catalog.h"
#include "kube/auth/access.h"

/// The web console's server. docs/console.md describes it, and web/ has its pages.
namespace helio::console {

class Viewer;

using Catalogs = std::vector<std::shared_ptr<history::Catalog>>;

struct OidcSettings {
  std::string issuer = {};  ///< Empty for no OIDC.
  std::string client_id = {};
  std::string client_secret = {};
  std::string scopes = {};       ///< Empty for the usual ones that the issuer offers.
  std::string authorities = {};  ///< The CA bundle for the issuer. Empty for the system's.
};

struct Setup {
  std::string address;
  StringMap environment;
  os::Path scratch;                         ///< For uploads.
  std::optional<kube::Access> access = {};  ///< Unset for the runs on this machine.
  /// In the cluster, where each user logs in and `access` only watches. Otherwise all is done with `access`.
  bool is_shared = false;
  /// The histories that a viewer may read of a namespace or, if that is empty, of all. Throws Error.
  std::function<Task<Catalogs>(Viewer&, std::string ns)> open_history = {};

  Strings kube_flags = {};  ///< Unless shared: the flags that lead a command to the same cluster.
  Strings namespaces = {};  ///< If shared: those that are watched, or none for all.
  std::string public_url = {};
  OidcSettings oidc = {};
};

/// Throws Error, which names the flag, if the OIDC settings or the address that users open cannot work.
void check_login_settings(const std::string& public_url, const OidcSettings& oidc);

}  // namespace helio::console
