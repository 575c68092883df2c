#pragma once

#include <optional>
#include <string>

#include "base/kubernetes/object_meta.h"
#include "kube/client.h"

namespace helio::kube {

struct LeaseTimings {
  Duration lease = 15s;
  Duration renew_deadline = 10s;
  Duration retry = 2s;
  Duration request_timeout = 5s;
};

/// Decides whether a Lease may be taken, and what to write. Another holder's lease is timed on our own clock
/// from when we last saw it change, because its timestamps come from a clock that may be skewed.
class LeaseCandidate {
 public:
  /// Throws Error unless lease > renew_deadline > 1.2 × retry. Each claim writes `annotations`.
  LeaseCandidate(const std::string& ns, const std::string& name, std::string identity, LeaseTimings timings,
                 StringMap annotations = {});

  [[nodiscard]] const ObjectRef& ref() const { return ref_; }
  [[nodiscard]] const LeaseTimings& timings() const { return timings_; }
  [[nodiscard]] bool holds(JsonView lease) const;

  /// The Lease to write in order to take or renew `stored`, or nothing while another holds it.
  std::optional<Json> claim(const std::optional<Json>& stored, Instant now, Time wall_now);
  /// Returns `stored` marked as released, so that any candidate can take it at once.
  static Json released(Json stored, Time wall_now);

 private:
  ObjectRef ref_;
  std::string identity_;
  LeaseTimings timings_;
  StringMap annotations_;
  Json seen_spec_;
  Instant seen_changing_at_;
};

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
