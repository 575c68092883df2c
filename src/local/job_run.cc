#include "local/job_run.h"

#include <array>

#include "os/output.h"

namespace helio::local {
namespace {

constexpr Duration kOutputPeriod = 50ms;
constexpr Duration kStatusPeriod = 250ms;
/// For a dashboard that is starved by the job.
constexpr Duration kPatience = 2min;

}  // namespace

JobRun::JobRun(const work::PreparedJob& job, Cluster& cluster, const work::Console& console)
    : job_(job), cluster_(cluster), console_(console), id_(job.id()) {}

Task<> JobRun::run() {
  bool may_be_submitted = false;
  co_await work::submit(job_, cluster_.dashboard(), console_, may_be_submitted);
  co_await follow();
}

Task<> JobRun::stop() {
  co_await cluster_.dashboard().stop(id_);
  info_ = co_await cluster_.dashboard().job(id_);
  if (info_) co_await follow();
}

Task<> JobRun::follow() {
  std::optional<Instant> give_up_at;
  while (true) {
    try {
      info_ = co_await cluster_.dashboard().job(id_);
      if (!info_) throw Error("Ray does not know it");
      give_up_at.reset();
    } catch (const Error& error) {
      keep_earlier(give_up_at, os::monotonic_now() + kPatience);
      if (os::monotonic_now() > give_up_at) throw Error("lost sight of the job: {}", error.what());
    }
    co_await copy_new_output();
    if (info_ && info_->has_ended()) co_return;
    for (Duration waited = 0ms; waited < kStatusPeriod; waited += kOutputPeriod) {
      co_await os::sleep_for(kOutputPeriod);
      co_await copy_new_output();
    }
  }
}

/// From the driver's log file. The dashboard's copy of it lags by a second, and breaks on what is not UTF-8.
Task<> JobRun::copy_new_output() {
  if (!log_.is_open())
    log_.open(cluster_.session_folder() / "logs" / fmt::format("job-driver-{}.log", id_), std::ios::binary);
  std::array<char, size_t{16} << 10U> buffer{};
  for (log_.clear(); log_.good();) {
    log_.read(buffer.data(), buffer.size());
    unwritten_.append(buffer.data(), static_cast<size_t>(log_.gcount()));
    co_await os::drain_to(console_.output, unwritten_);
  }
}

}  // namespace helio::local
