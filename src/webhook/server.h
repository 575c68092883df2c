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
  /// The certificate: this one, or else one signed for this name, or else the one in these files.
  std::optional<net::Certificate> fixed_certificate;
  std::string self_signed_name;
  std::string certificate_file = "/etc/kuberay-tpu-webhook/tls/tls.crt";
  std::string key_file = "/etc/kuberay-tpu-webhook/tls/tls.key";
  /// Called when the API server is first needed, which for slices that have index labels is never.
  std::function<kube::Access()> find_access;
};

/// Serves until SIGTERM or SIGINT. Throws Error if it cannot start.
Task<> run_webhook(Settings settings);

}  // namespace helio::webhook
