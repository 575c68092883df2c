#include "kube/leader_election.h"

#include <algorithm>

#include "base/error.h"
#include "os/log.h"
#include "os/system.h"

namespace helio::kube {

LeaseCandidate::LeaseCandidate(const std::string& ns, const std::string& name, std::string identity,
                               LeaseTimings timings, StringMap annotations)
    : ref_{"coordination.k8s.io/v1", "Lease", ns, name},
      identity_(std::move(identity)),
      timings_(timings),
      annotations_(std::move(annotations)) {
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
  for (const auto& [key, value] : annotations_) value_at(lease, {"metadata", "annotations", key}) = value;
  return lease;
}

Json LeaseCandidate::released(Json stored, Time wall_now) {
  value_at(stored, {"spec", "holderIdentity"}) = "";
  value_at(stored, {"spec", "leaseDurationSeconds"}) = 1;
  value_at(stored, {"spec", "renewTime"}) = format_micro_time(wall_now);
  return stored;
}

Task<> LeaderElection::within_request_timeout(Task<> requests) {
  try {
    co_await os::race(std::move(requests), os::sleep_for(candidate_.timings().request_timeout));
  } catch (const Error& error) {
    log::warn("Cannot update the lease", {{"lease", candidate_.ref().name}, {"error", error.what()}});
  }
}

Task<> LeaderElection::try_claim() {
  const std::optional<Json> stored = co_await client_.get(candidate_.ref());
  // Read the clock before writing: other candidates cannot start timing the lease any earlier than this.
  const Instant now = os::monotonic_now();
  std::optional<Json> lease = candidate_.claim(stored, now, os::wall_now());
  if (!lease) co_return;
  Task<Json> write = stored ? client_.replace(*lease) : client_.create(std::move(*lease));
  co_await std::move(write);
  renewed_at_ = now;
}

Task<> LeaderElection::acquire() {
  while (true) {
    co_await within_request_timeout(try_claim());
    if (renewed_at_) co_return;
    co_await os::sleep_for(scale(candidate_.timings().retry, 1 + (1.2 * os::random_fraction())));
  }
}

Task<> LeaderElection::renew_forever() {
  // Time each retry from the start of the last attempt, so that one timeout leaves time to try again.
  for (Instant tried_at = os::monotonic_now();;) {
    co_await os::sleep_for(std::max(0ms, tried_at + candidate_.timings().retry - os::monotonic_now()));
    tried_at = os::monotonic_now();
    co_await within_request_timeout(try_claim());
  }
}

Duration LeaderElection::time_left() const {
  return renewed_at_ ? *renewed_at_ + candidate_.timings().renew_deadline - os::monotonic_now() : 0ms;
}

Task<> LeaderElection::fail_when_overdue() {
  while (leads()) co_await os::sleep_for(time_left());
  throw Error("lost the lease {}/{}", candidate_.ref().ns, candidate_.ref().name);
}

Task<> LeaderElection::keep() { return os::race(renew_forever(), fail_when_overdue()); }

Task<> LeaderElection::try_release() {
  std::optional<Json> stored = co_await client_.get(candidate_.ref());
  if (!stored || !candidate_.holds(*stored)) co_return;
  co_await client_.replace(LeaseCandidate::released(std::move(*stored), os::wall_now()));
}

Task<> LeaderElection::release() { return within_request_timeout(try_release()); }

}  // namespace helio::kube
