#include "kube/lease_candidate.h"

#include "base/error.h"

namespace helio::kube {

LeaseCandidate::LeaseCandidate(const std::string& ns, const std::string& name, std::string identity,
                               LeaseTimings timings)
    : ref_{"coordination.k8s.io/v1", "Lease", ns, name}, identity_(std::move(identity)), timings_(timings) {
  if (timings.lease <= timings.renew_deadline || timings.renew_deadline <= scale(timings.retry, 1.2)) {
    throw Error("a lease must outlast its renew deadline, and that must outlast 1.2 times the retry period");
  }
}

bool LeaseCandidate::holds(JsonView lease) const {
  return lease["spec"]["holderIdentity"].text() == identity_;
}

std::optional<Json> LeaseCandidate::claim(const std::optional<Json>& stored, Instant now, Time wall_now) {
  Json lease =
      stored.value_or(JsonObject{{"apiVersion", ref_.api_version},
                                 {"kind", ref_.kind},
                                 {"metadata", JsonObject{{"namespace", ref_.ns}, {"name", ref_.name}}}});
  if (JsonView(lease)["spec"].json() != seen_spec_) {
    seen_spec_ = JsonView(lease)["spec"].json();
    seen_changing_at_ = now;
  }
  const JsonView seen = seen_spec_;
  if (!holds(lease)) {
    const std::chrono::seconds length(seen["leaseDurationSeconds"].integer().value_or(0));
    if (!seen["holderIdentity"].text().empty() && now < seen_changing_at_ + length) return std::nullopt;
    value_at(lease, {"spec", "holderIdentity"}) = identity_;
    value_at(lease, {"spec", "acquireTime"}) = format_micro_time(wall_now);
    value_at(lease, {"spec", "leaseTransitions"}) = seen["leaseTransitions"].integer().value_or(-1) + 1;
  }
  value_at(lease, {"spec", "leaseDurationSeconds"}) =
      std::chrono::ceil<std::chrono::seconds>(timings_.lease).count();
  value_at(lease, {"spec", "renewTime"}) = format_micro_time(wall_now);
  return lease;
}

Json LeaseCandidate::released(Json stored, Time wall_now) {
  value_at(stored, {"spec", "holderIdentity"}) = "";
  value_at(stored, {"spec", "leaseDurationSeconds"}) = 1;
  value_at(stored, {"spec", "renewTime"}) = format_micro_time(wall_now);
  return stored;
}

}  // namespace helio::kube
