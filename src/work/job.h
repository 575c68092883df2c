#pragma once

#include <vector>

#include "model/job.h"
#include "ray/dashboard_client.h"

/// Jobs and Serve applications on any cluster whose dashboard is in reach.
namespace helio::work {

/// The exit code of a job that ran out of time, as `timeout` has it.
inline constexpr int kDeadlineExceeded = 124;
/// Ray sends SIGTERM, and SIGKILL three seconds later.
inline constexpr Duration kTimeToStop = 10s;

/// A job that is ready to be sent: its request names no local file.
struct PreparedJob {
  Json request;
  std::vector<ray::Package> packages = {};

  [[nodiscard]] std::string id() const { return JsonView(request)["submission_id"].text(); }
  /// Packs the code that `request` names. Relative paths start at `folder`. Throws Error.
  static PreparedJob pack(Json request, const os::Path& folder, const StringMap& environment);
};

/// Nothing if the spec leaves it to the user to submit, or has a problem.
std::optional<PreparedJob> prepare_job(const model::JobSpec& spec, const std::string& id,
                                       const os::Path& folder, const StringMap& environment,
                                       Problems& problems);

/// In the form of Ray's own.
std::string new_submission_id();

/// Uploads and submits, with patience for a dashboard that is starting. The job runs once however often this
/// has to try. Throws Error, also if Ray has a job of that id already.
Task<> submit(const PreparedJob& job, ray::DashboardClient& dashboard);

}  // namespace helio::work
