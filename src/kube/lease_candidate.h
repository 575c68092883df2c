#pragma once

#include <optional>
#include <string>

#include "base/kubernetes/object_meta.h"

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
  /// Throws Error unless lease > renew_deadline > 1.2 × retry.
  LeaseCandidate(const std::string& ns, const std::string& name, std::string identity, LeaseTimings timings);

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
  Json seen_spec_;
  Instant seen_changing_at_;
};

}  // namespace helio::kube
