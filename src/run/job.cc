#include "run/job.h"

#include <algorithm>

#include "os/event_loop.h"
#include "os/system.h"
#include "ray/code/runtime_env.h"
#include "ray/helper_jobs.h"

namespace helio::run {
namespace {

constexpr Duration kRetryPeriod = 250ms;
constexpr Duration kTimeToSubmit = 2min;
constexpr Duration kQuietTime = 5s;

Task<> refuse_taken_id(std::string id, ray::DashboardClient& dashboard) {
  const std::optional<ray::JobInfo> earlier = co_await dashboard.job(id);
  if (earlier)
    throw ray::RequestRefused("it has a job with the id {} already, which is {}", id, earlier->status);
}

}  // namespace

void PreparedJob::give_own_folder() {
  const std::string uri = JsonView(request)["runtime_env"]["working_dir"].text();
  const auto code = std::ranges::find(packages, uri, &ray::Package::uri);
  if (code == packages.end()) return;
  code->name = ray::own_package_name(code->name, id());
  value_at(request, {"runtime_env", "working_dir"}) = code->uri();
}

Task<> upload(const std::vector<ray::Package>& packages, ray::DashboardClient& dashboard,
              const os::Console& console) {
  for (const ray::Package& package : packages) {
    const std::function<void(uintmax_t)> show = [&, total = file_size(package.file)](uintmax_t sent) {
      console.progress(fmt::format("Uploading: {}", format_share(sent, total)));
    };
    co_await dashboard.upload(package, show);
  }
  console.progress("");
}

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
  job.give_own_folder();
  std::optional<Instant> failing_since;
  for (bool has_said_why = false;;) {
    try {
      if (!may_be_submitted) co_await refuse_taken_id(job.id(), dashboard);
      co_await upload(job.packages, dashboard, console);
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
      if (now - kTimeToSubmit > failing_since) throw Error("cannot submit the job: {}", error.what());
      if (now - kQuietTime > failing_since && !std::exchange(has_said_why, true))
        console.note(fmt::format("Cannot submit the job yet, and trying for {}: {}",
                                 format_duration(kTimeToSubmit), error.what()));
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

Task<std::string> running_job_on(ray::Dashboard dashboard) {
  constexpr size_t kMaxStringBytes = 1000;
  std::string id;
  const std::function<void(JsonView)> look = [&](JsonView job) {
    if (!ray::is_final_job_status(job["status"].text()) && !ray::is_helper(job))
      id = job["submission_id"].text_or(job["job_id"].text());
  };
  ray::DashboardClient client = dashboard.client();
  co_await client.for_each_job(kMaxStringBytes, look);
  co_return id;
}

void describe_uploads(const std::vector<ray::Package>& packages, const os::Console& console) {
  for (const ray::Package& package : packages) {
    console.note("Uploading " + package.summary);
    if (!package.large_files.empty())
      console.note("List these in .rayignore, unless the job needs them: " + join(package.large_files, ", "));
  }
}

}  // namespace helio::run
