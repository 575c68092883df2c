#pragma once

#include <vector>

#include "model/job/job.h"
#include "os/console.h"
#include "ray/dashboard.h"

/// Runs jobs and Serve applications on any target.
namespace helio::run {

/// A job that is ready to be sent: its request names no local file.
struct PreparedJob {
  Json request;
  std::vector<ray::Package> packages = {};

  [[nodiscard]] std::string id() const { return JsonView(request)["submission_id"].text(); }
  /// Packs the code that `request` names. Relative paths start at `folder`. Throws Error.
  static PreparedJob pack(Json request, const os::Path& folder, const StringMap& environment);
  /// Renames the code's package after the job. Ray gives jobs with the same package the same folder, in which
  /// one would find or overwrite another's files.
  void give_own_folder();
};

/// Uploads the packages that Ray lacks, and shows the progress. Throws Error.
Task<> upload(const std::vector<ray::Package>& packages, ray::DashboardClient& dashboard,
              const os::Console& console);

/// A random id like Ray's own: "raysubmit_" and 16 characters.
std::string new_submission_id();

/// Uploads the code and submits the job, retrying while the dashboard starts. Retries never run the job
/// twice. Throws Error, also if Ray already has a job with that id. Sets `may_be_submitted` just before it
/// first sends the job.
Task<> submit(PreparedJob job, ray::DashboardClient& dashboard, const os::Console& console,
              bool& may_be_submitted);

/// Stops a job, even one that still waits for resources. Returns its status, which is final if `waits`.
/// Throws Error.
Task<std::string> stop(std::string id, ray::DashboardClient& dashboard, bool waits);

/// The id of a job or driver that has not ended, or "" if there is none. Throws Error.
Task<std::string> running_job_on(ray::Dashboard dashboard);

/// Prints a line for each package, with its file count, its size and what was left out.
void describe_uploads(const std::vector<ray::Package>& packages, const os::Console& console);

}  // namespace helio::run
