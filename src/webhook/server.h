#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kube/auth/access.h"
#include "net/certificate.h"
#include "os/task.h"

namespace helio::webhook {

struct Settings {
  std::string address = ":443";
  /// The certificate is this one if set, or else self-signed for this Service name, or else from these files.
  std::optional<net::Certificate> fixed_certificate;
  std::string self_signed_name;
  std::string certificate_file = "/etc/kuberay-tpu-webhook/tls/tls.crt";
  std::string key_file = "/etc/kuberay-tpu-webhook/tls/tls.key";
  /// Called when the API server is first needed. Slices with index labels are admitted even if it fails.
  std::function<kube::Access()> find_access;
};

/// Serves until SIGTERM or SIGINT. Throws Error if it cannot start.
Task<> run_webhook(Settings settings);

}  // namespace helio::webhook
