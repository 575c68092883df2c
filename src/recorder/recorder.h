#pragma once

#include "console/setup.h"
#include "history/archive.h"
#include "kube/auth/access.h"

/// The recorder on Kubernetes: it keeps the history of the watched namespaces, and serves it.
namespace helio::recorder {

struct Settings {
  std::string store;  ///< A folder, or s3://BUCKET/PREFIX.
  os::Path index_folder;
  os::Path scratch_folder;  ///< For downloads, and for writes that wait for the store.
  history::Limits limits;
  Strings namespaces;  ///< Empty for all.
  std::string api_address = ":8443";
  std::string metrics_address = ":8080";
  bool uses_kubernetes_proxy = false;
  std::string console_address;  ///< Empty for no console.
  std::string console_url;
  console::OidcSettings oidc;
};

/// Runs until SIGTERM or SIGINT. Throws Error if it cannot start.
Task<> run_recorder(Settings settings, kube::Access access, StringMap environment);

}  // namespace helio::recorder
