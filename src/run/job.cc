#include "run/job.h"

#include <algorithm>

#include "os/event_loop.h"
#include "os/system.h"
#include "ray/code/runtime_env.h"
#include "ray/helper_jobs.h"

namespace helio::run {
namespace {

constexpr Duration kRetryPeriod = 250ms;
constexpr Duration kPatience = 2min;
constexpr Duration kQuietTime = 5s;

Task<> refuse_taken_id(std::string id, ray::DashboardClient& dashboard) {
  const std::optional<ray::JobInfo> earlier = co_await dashboard.job(id);
  if (earlier)
    throw ray::RequestRefused("it has a job with the id {} already, which is {}", id, earlier->status);
}

/// Ray gives jobs with the same code the same folder, in which one would find or overwrite another's files.
void give_own_folder(PreparedJob& job) {
  const std::string uri = JsonView(job.request)["runtime_env"]["working_dir"].text();
  const auto code = std::ranges::find(job.packages, uri, &ray::Package::uri);
  if (code == job.packages.end()) return;
  code->name = ray::own_package_name(code->name, job.id());
  value_at(job.request, {"runtime_env", "working_dir"}) = code->uri();
}

}  // namespace

PreparedJob PreparedJob::pack(Json request, const os::Path& folder, const StringMap& environment) {
  std::vector<ray::Package> packages =
      ray::pack_runtime_env(value_at(request, {"runtime_env"}), folder, environment);
  return {std::move(request), std::move(packages)};
}

std::string new_submission_id() {
  constexpr std::string_view kAlphabet = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ123456789";
  std::string id = "raysubmit_";
  for (const char byte : os::random_bytes(16))
    id += kAlphabet[static_cast<unsigned char>(byte) % kAlphabet.size()];
  return id;
}

Task<> submit(PreparedJob job, ray::DashboardClient& dashboard, const os::Console& console,
              bool& may_be_submitted) {
  give_own_folder(job);
  std::optional<Instant> failing_since;
  for (bool has_said_why = false;;) {
    try {
      if (!may_be_submitted) co_await refuse_taken_id(job.id(), dashboard);
      for (const ray::Package& package : job.packages) co_await dashboard.upload(package);
      may_be_submitted = true;
      co_await dashboard.submit(job.request);
      co_return;
    } catch (const ray::RequestRefused& refusal) {
      throw Error("Ray refused the job: {}", refusal.what());
    } catch (const ray::NoAccess&) {
      throw;
    } catch (const Error& error) {
      const Instant now = os::monotonic_now();
      keep_earlier(failing_since, now);
      if (now - kPatience > failing_since) throw Error("cannot submit the job: {}", error.what());
      if (now - kQuietTime > failing_since && !std::exchange(has_said_why, true))
        console.note(fmt::format("Cannot submit the job yet, and trying for {}: {}",
                                 format_duration(kPatience), error.what()));
    }
    co_await os::sleep_for(kRetryPeriod);
  }
}

Task<std::string> stop(std::string id, ray::DashboardClient& dashboard, bool waits) {
  constexpr Duration kTimeToBePlaced = 2s;
  constexpr Duration kTimeToEnd = 2min;
  co_await dashboard.stop(id);
  const Instant ordered_at = os::monotonic_now();
  for (bool is_cancelled = false;;) {
    const std::optional<ray::JobInfo> info = co_await dashboard.job(id);
    if (!info) co_return "";
    const bool is_pending = info->status == "PENDING";
    if (info->has_ended() || (!waits && !is_pending)) co_return info->status;
    const Duration waited = os::monotonic_now() - ordered_at;
    if (waited > kTimeToEnd || (is_pending && is_cancelled))
      throw Error("job {} has the order to stop, but is still {}: {}", id, info->status, trim(info->message));
    is_cancelled = is_pending && waited > kTimeToBePlaced;
    if (is_cancelled) co_await ray::cancel_pending_job(dashboard, id);
    co_await os::sleep_for(kRetryPeriod);
  }
}

void describe_uploads(const std::vector<ray::Package>& packages, const os::Console& console) {
  for (const ray::Package& package : packages) {
    console.note("Uploading " + package.summary);
    if (!package.large_files.empty())
      console.note("List these in .rayignore, unless the job needs them: " + join(package.large_files, ", "));
  }
}

}  // namespace helio::run
