#include "local/job_run.h"

#include <array>

#include "os/output.h"

namespace helio::local {
namespace {

constexpr Duration kOutputPeriod = 50ms;
constexpr Duration kStatusPeriod = 250ms;
/// For a dashboard that is starting, or starved by the job.
constexpr Duration kPatience = 2min;

}  // namespace

JobRun::JobRun(const PreparedJob& job, Cluster& cluster, const Console& console)
    : job_(job), cluster_(cluster), console_(console), id_(JsonView(job.request)["submission_id"].text()) {}

Task<> JobRun::run() {
  co_await submit();
  co_await follow();
}

Task<> JobRun::stop() {
  if (!may_be_submitted_) co_return;
  co_await cluster_.dashboard().stop(id_);
  info_ = co_await cluster_.dashboard().job(id_);
  if (info_) co_await follow();
}

Task<> JobRun::submit() {
  const Instant give_up_at = os::monotonic_now() + kPatience;
  while (true) {
    try {
      for (const ray::Package& package : job_.packages)
        co_await cluster_.dashboard().upload(package.name, package.content);
      may_be_submitted_ = true;
      co_await cluster_.dashboard().submit(job_.request);
      co_return;
    } catch (const ray::RequestRefused& refusal) {
      throw Error("Ray refused the job: {}", refusal.what());
    } catch (const Error& error) {
      if (os::monotonic_now() > give_up_at) throw Error("cannot submit the job: {}", error.what());
    }
    co_await os::sleep_for(kStatusPeriod);
  }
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
    log_.open(cluster_.ray_log_folder() / fmt::format("job-driver-{}.log", id_), std::ios::binary);
  std::array<char, size_t{16} << 10U> buffer{};
  for (log_.clear(); log_.good();) {
    log_.read(buffer.data(), buffer.size());
    unwritten_.append(buffer.data(), static_cast<size_t>(log_.gcount()));
    co_await os::drain_to(console_.output, unwritten_);
  }
}

int exit_code_of(const ray::JobInfo& job) {
  if (job.status == "SUCCEEDED") return 0;
  const auto code = static_cast<int>(job.exit_code.value_or(0));
  if (code == 0) return 1;
  return code < 0 ? os::kKilledBySignal - code : code;
}

}  // namespace helio::local
