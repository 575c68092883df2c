#pragma once

#include "kube/client.h"
#include "plan/core/questions.h"
#include "ray/dashboard_client.h"
#include "ray/gcs_client.h"

namespace helio::op {

/// How requests travel to a head. The simulation supplies its own.
class HeadNetwork {
 public:
  using Transport = ray::DashboardClient::Transport;

  virtual ~HeadNetwork() = default;

  virtual Transport dashboard(const plan::Head& head) = 0;
  virtual Transport pod_port(const plan::Head& head, int64_t port, bool uses_tls) = 0;
  virtual ray::GcsClient::Transport gcs(const plan::Head& head) = 0;
  /// A new token of the head's own ServiceAccount, for a cluster with `enableK8sTokenAuth`. The operator
  /// never sends its own, as the cluster's author chose the image and would gain all of the operator's
  /// rights.
  virtual Task<std::string> account_token(plan::Head head);
  /// A recorder is always reached directly. Throws Error if `url` is not one.
  virtual Transport recorder(const std::string& url);
};

/// Reaches a head directly at its Pod IP, or through the API server's proxy.
class PodNetwork final : public HeadNetwork {
 public:
  PodNetwork(kube::Client& client, bool through_api_server)
      : client_(client), through_api_server_(through_api_server) {}

  Transport dashboard(const plan::Head& head) override;
  Transport pod_port(const plan::Head& head, int64_t port, bool uses_tls) override;
  ray::GcsClient::Transport gcs(const plan::Head& head) override;
  Task<std::string> account_token(plan::Head head) override;

 private:
  Transport proxied(const ObjectRef& target, int64_t port);

  kube::Client& client_;
  bool through_api_server_;
};

/// Makes clients for a head, with its token. Throws Error.
class HeadAccess {
 public:
  /// A client sends a write only if `leads` says, at that very moment, that this operator holds the lease.
  HeadAccess(kube::Api& api, HeadNetwork& network, std::function<bool()> leads)
      : api_(api), network_(network), leads_(std::move(leads)) {}

  Task<ray::DashboardClient> dashboard(const plan::Head& head, Duration timeout);
  Task<ray::GcsClient> gcs(const plan::Head& head, Duration timeout);
  [[nodiscard]] HeadNetwork& network() const { return network_; }
  [[nodiscard]] kube::Api& api() const { return api_; }

  int uploads = 0;  ///< How many packages of code are on their way to heads.

 private:
  Task<std::string> token(const plan::Head& head);
  template <class Transport>
  Transport behind_lease(Transport transport);

  kube::Api& api_;
  HeadNetwork& network_;
  std::function<bool()> leads_;
};

}  // namespace helio::op
