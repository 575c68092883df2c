#include "work/job.h"

#include "os/event_loop.h"
#include "os/system.h"
#include "ray/runtime_env.h"

namespace helio::work {
namespace {

constexpr Duration kRetryPeriod = 250ms;
constexpr Duration kPatience = 2min;

Task<> refuse_taken_id(std::string id, ray::DashboardClient& dashboard) {
  const std::optional<ray::JobInfo> earlier = co_await dashboard.job(id);
  if (earlier)
    throw ray::RequestRefused("it has a job with the id {} already, which is {}", id, earlier->status);
}

}  // namespace

PreparedJob PreparedJob::pack(Json request, const os::Path& folder, const StringMap& environment) {
  std::vector<ray::Package> packages =
      ray::pack_runtime_env(value_at(request, {"runtime_env"}), folder, environment);
  return {std::move(request), std::move(packages)};
}

std::optional<PreparedJob> prepare_job(const model::JobSpec& spec, const std::string& id,
                                       const os::Path& folder, const StringMap& environment,
                                       Problems& problems) {
  if (trim(spec.entrypoint).empty()) {
    if (spec.mode != model::SubmissionMode::kInteractive) {
      problems.error(spec.path / "entrypoint", "is required here, where there is no submitter Pod",
                     "add the command to run");
    }
    return std::nullopt;
  }
  try {
    return PreparedJob::pack(model::submission(spec, spec.job_id.empty() ? id : spec.job_id), folder,
                             environment);
  } catch (const Error& error) {
    problems.error(spec.path / "runtimeEnvYAML", error.what());
    return std::nullopt;
  }
}

std::string new_submission_id() {
  constexpr std::string_view kAlphabet = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ123456789";
  std::string id = "raysubmit_";
  for (const char byte : os::random_bytes(16))
    id += kAlphabet[static_cast<unsigned char>(byte) % kAlphabet.size()];
  return id;
}

Task<> submit(const PreparedJob& job, ray::DashboardClient& dashboard) {
  std::optional<Instant> give_up_at;
  for (bool may_be_submitted = false;;) {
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
      keep_earlier(give_up_at, os::monotonic_now() + kPatience);
      if (os::monotonic_now() > give_up_at) throw Error("cannot submit the job: {}", error.what());
    }
    co_await os::sleep_for(kRetryPeriod);
  }
}

}  // namespace helio::work
