#pragma once

#include "operator/ray/head_network.h"

namespace helio::op {

/// Makes clients for a head, with its token. Throws Error.
class HeadAccess {
 public:
  /// A client sends a write only if `leads` says, at that very moment, that this operator holds the lease.
  HeadAccess(kube::Api& api, HeadNetwork& network, std::function<bool()> leads)
      : api_(api), network_(network), leads_(std::move(leads)) {}

  Task<ray::DashboardClient> dashboard(const plan::Head& head, Duration timeout);
  Task<ray::GcsClient> gcs(const plan::Head& head, Duration timeout);
  [[nodiscard]] HeadNetwork& network() const { return network_; }

 private:
  Task<std::string> token(const plan::Head& head);
  template <class Transport>
  Transport behind_lease(Transport transport);

  kube::Api& api_;
  HeadNetwork& network_;
  std::function<bool()> leads_;
};

}  // namespace helio::op
