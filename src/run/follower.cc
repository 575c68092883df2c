#include "run/follower.h"

#include <algorithm>
#include <array>

#include "os/output.h"

namespace helio::run {
namespace {

constexpr Duration kLogFilePeriod = 50ms;
constexpr Duration kQuickestPoll = 50ms;
constexpr Duration kSlowestPoll = 500ms;
constexpr Duration kTargetPeriod = 5s;
constexpr Duration kReconnectDelay = 1s;
constexpr Duration kLongestDelay = 10s;
constexpr Duration kPatience = 10min;
constexpr int kTriesForTheRest = 10;

/// The younger a job, the more a moment's delay shows.
Duration poll_period(Duration age) { return std::clamp(age / 40, kQuickestPoll, kSlowestPoll); }

}  // namespace

Follower::Follower(Target& target, ray::Dashboard dashboard, std::string id)
    : target_(target),
      dashboard_(std::move(dashboard)),
      id_(std::move(id)),
      console_(target.console),
      log_(id_, console_.output),
      log_path_(target.log_folder().empty() ? os::Path() : target.log_folder() / ray::job_log_file(id_)) {
  // Notes on lost connections and queued jobs are only of use for a remote cluster.
  if (!log_path_.empty()) console_.note = [](std::string_view) {};
}

Task<ray::JobInfo> Follower::follow() {
  co_await os::race(await_end(), keep_tailing());
  co_await copy_the_rest();
  co_return end_.value_or(ray::JobInfo());
}

/// The file is better than the dashboard's copy, which lags by a second and breaks on what is not UTF-8.
Task<> Follower::copy_log_file() {
  if (!log_file_.is_open()) log_file_.open(log_path_, std::ios::binary);
  std::array<char, size_t{16} << 10U> buffer{};
  for (log_file_.clear(); log_file_.good();) {
    log_file_.read(buffer.data(), buffer.size());
    unwritten_.append(buffer.data(), static_cast<size_t>(log_file_.gcount()));
    co_await os::drain_to(console_.output, unwritten_);
  }
}

/// A stream that is opened before the job runs begins up to three seconds late, and any is a second behind.
/// So the start of a new job's log is polled.
Task<> Follower::copy_first_lines() {
  constexpr Duration kFirstSeconds = 5s;
  constexpr size_t kMostBytes = size_t{64} << 10U;
  while (status_.empty()) co_await status_changed_.wait();
  if (status_ != "PENDING") co_return;
  while (status_ == "PENDING") co_await status_changed_.wait();
  const Instant until = os::monotonic_now() + kFirstSeconds;
  while (os::monotonic_now() < until && log_.progress() < kMostBytes) {
    co_await unless_ray_fails(log_.catch_up(dashboard_));
    co_await os::sleep_for(poll_period(os::monotonic_now() - began_));
  }
}

/// Ignores failures to reach Ray, since `await_end` reports those.
Task<> Follower::keep_tailing() {
  while (!log_path_.empty()) {
    co_await copy_log_file();
    co_await os::sleep_for(kLogFilePeriod);
  }
  co_await copy_first_lines();
  for (Duration delay = kReconnectDelay;;) {
    const size_t before = log_.progress();
    co_await unless_ray_fails(log_.tail(dashboard_));
    // If Ray answers but the stream has not advanced, it is stuck, as on a byte that is not UTF-8.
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
  Instant target_due = os::monotonic_now() + kTargetPeriod;
  while (true) {
    std::exception_ptr failure;
    try {
      co_await ask_ray();
    } catch (const Error&) {
      failure = std::current_exception();
    }
    if (!end_ && (failure || silent_since_ || os::monotonic_now() >= target_due)) {
      target_due = os::monotonic_now() + kTargetPeriod;
      co_await ask_target();
    }
    if (end_) co_return;
    if (failure) std::rethrow_exception(failure);
    const Duration pause = silent_since_ ? kReconnectDelay : poll_period(os::monotonic_now() - began_);
    co_await os::sleep_for(pause);
  }
}

/// Asks for the job's status once. Throws only if retrying cannot help.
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
  const std::string waited = format_duration(os::monotonic_now() - began_);
  console_.progress(
      info->status != "PENDING"
          ? ""
          : fmt::format("[{}] {}", waited,
                        info->has_dependencies ? "Installing the dependencies" : "Starting the job"));
  if (std::exchange(status_, info->status) != info->status) status_changed_.notify();
  if (info->has_ended()) end_ = info;
}

Task<> Follower::ask_target() {
  try {
    end_ = co_await target_.recorded_end();
  } catch (const Error&) {
    co_return;
  }
}

Task<> Follower::copy_the_rest() {
  if (!log_path_.empty()) co_return co_await copy_log_file();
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

}  // namespace helio::run
