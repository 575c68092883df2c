#pragma once

#include "kube/client.h"
#include "plan/core/ray_view.h"
#include "ray/dashboard_client.h"
#include "ray/gcs_client.h"

namespace helio::op {

/// Makes clients for a head, with its token. Throws Error.
class HeadAccess {
 public:
  using Transport = ray::DashboardClient::Transport;

  HeadAccess(kube::Client& client, bool through_api_server)
      : client_(client), through_api_server_(through_api_server) {}

  Task<ray::DashboardClient> dashboard(const plan::Head& head, Duration timeout);
  Task<ray::GcsClient> gcs(const plan::Head& head, Duration timeout);

  /// To any port of the head Pod, without the token.
  Transport pod_port(const plan::Head& head, int64_t port, bool uses_tls = false);

 private:
  Transport proxied(const ObjectRef& target, int64_t port);
  Task<std::string> token(const plan::Head& head);

  kube::Client& client_;
  bool through_api_server_;
};

}  // namespace helio::op
