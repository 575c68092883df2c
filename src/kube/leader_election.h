#pragma once

#include "kube/client.h"
#include "kube/lease_candidate.h"

namespace helio::kube {

/// Leader election with a Lease. The API server does not block writes from a leader that has lost its Lease,
/// so the process must exit when that happens.
class LeaderElection {
 public:
  LeaderElection(Client& client, LeaseCandidate candidate)
      : client_(client), candidate_(std::move(candidate)) {}

  /// Returns once we lead.
  Task<> acquire();
  /// Renews the Lease until cancelled. Throws Error if no renewal succeeds within the renew deadline.
  Task<> keep();
  /// Check this just before a write: a process that was paused may write before `keep` notices the expiry.
  [[nodiscard]] bool leads() const { return time_left() > 0ms; }
  /// Lets a standby take over at once. Safe only after all work has stopped.
  Task<> release();

 private:
  [[nodiscard]] Duration time_left() const;
  Task<> within_request_timeout(Task<> requests);
  Task<> try_claim();
  Task<> renew_forever();
  Task<> fail_when_overdue();
  Task<> try_release();

  Client& client_;
  LeaseCandidate candidate_;
  std::optional<Instant> renewed_at_;
};

}  // namespace helio::kube
