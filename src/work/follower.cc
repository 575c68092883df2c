#include "work/follower.h"

#include "os/event_loop.h"

namespace helio::work {
namespace {

constexpr Duration kStatusPeriod = 500ms;
constexpr Duration kOutcomeLookupPeriod = 5s;
constexpr Duration kReconnectDelay = 1s;
constexpr Duration kLongestDelay = 10s;
constexpr Duration kPatience = 10min;
constexpr int kTriesForTheRest = 10;

}  // namespace

Follower::Follower(ray::Dashboard dashboard, std::string id, Console console, OutcomeLookup outcome_lookup)
    : dashboard_(std::move(dashboard)),
      id_(std::move(id)),
      console_(std::move(console)),
      outcome_lookup_(std::move(outcome_lookup)),
      log_(id_, console_.output) {}

Task<ray::JobInfo> Follower::follow() {
  co_await os::race(await_end(), keep_tailing());
  co_await copy_the_rest();
  co_return end_.value_or(ray::JobInfo());
}

/// Whether Ray can be reached at all is for `await_end` to judge.
Task<> Follower::keep_tailing() {
  for (Duration delay = kReconnectDelay;;) {
    const size_t before = log_.progress();
    co_await unless_ray_fails(log_.tail(dashboard_));
    // A tail that gets no further has met something that it cannot pass.
    const bool is_blocked = log_.progress() == before && !silent_since_;
    if (is_blocked) co_await unless_ray_fails(log_.catch_up(dashboard_));
    delay = is_blocked ? std::min(delay + kReconnectDelay, kLongestDelay) : kReconnectDelay;
    co_await os::sleep_for(delay);
  }
}

Task<> Follower::unless_ray_fails(Task<> copying) {
  try {
    co_await std::move(copying);
  } catch (const Error&) {
    if (log_.is_backed_up()) throw;
  }
}

Task<> Follower::await_end() {
  Instant lookup_due = os::monotonic_now() + kOutcomeLookupPeriod;
  while (true) {
    std::exception_ptr failure;
    try {
      co_await ask_ray();
    } catch (const Error&) {
      failure = std::current_exception();
    }
    if (!end_ && (failure || silent_since_ || os::monotonic_now() >= lookup_due)) {
      lookup_due = os::monotonic_now() + kOutcomeLookupPeriod;
      co_await look_up_outcome();
    }
    if (end_) co_return;
    if (failure) std::rethrow_exception(failure);
    co_await os::sleep_for(silent_since_ ? kReconnectDelay : kStatusPeriod);
  }
}

/// Throws only if there is no use in asking again.
Task<> Follower::ask_ray() {
  ray::DashboardClient client = dashboard_.client();
  std::optional<ray::JobInfo> info;
  try {
    info = co_await client.job(id_);
  } catch (const ray::NoAccess&) {
    throw;
  } catch (const Error& error) {
    if (!silent_since_)
      console_.note(fmt::format("Lost the connection to Ray, and trying again: {}", error.what()));
    keep_earlier(silent_since_, os::monotonic_now());
    if (os::monotonic_now() - kPatience > silent_since_)
      throw Error("lost sight of job {}, which may still be running: {}", id_, error.what());
    co_return;
  }
  if (std::exchange(silent_since_, std::nullopt)) console_.note("Connected again");
  if (!info) throw Error("Ray knows no job {}; if it did before, its head has restarted", id_);
  if (info->status == "PENDING" && std::exchange(pending_reason_, info->message) != info->message &&
      contains(info->message, "waiting"))
    console_.note(trim(info->message));
  if (info->has_ended()) end_ = info;
}

Task<> Follower::look_up_outcome() {
  try {
    if (outcome_lookup_) end_ = co_await outcome_lookup_();
  } catch (const Error&) {
    co_return;
  }
}

Task<> Follower::copy_the_rest() {
  for (int tries = 1;; ++tries) {
    try {
      co_await log_.catch_up(dashboard_);
      co_return;
    } catch (const Error& error) {
      if (log_.is_backed_up()) throw;
      if (tries == kTriesForTheRest || dynamic_cast<const ray::NoAccess*>(&error) != nullptr) {
        console_.note(fmt::format("The end of the job's output may be missing: {}", error.what()));
        co_return;
      }
    }
    co_await os::sleep_for(kReconnectDelay);
  }
}

}  // namespace helio::work
