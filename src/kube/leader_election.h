#pragma once

#include "kube/client.h"
#include "kube/lease_candidate.h"

namespace helio::kube {

/// Holds a Lease for this process. The API server does not fence off a leader that has lost it, so that must
/// end the process.
class LeaderElection {
 public:
  LeaderElection(Client& client, LeaseCandidate candidate)
      : client_(client), candidate_(std::move(candidate)) {}

  /// Returns once we lead.
  Task<> acquire();
  /// Renews until cancelled. Throws Error when it has not managed to within the deadline.
  Task<> keep();
  /// For just before a write: a process that was paused may wake to that before `keep` notices.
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
