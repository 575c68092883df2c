#pragma once

#include <vector>

#include "model/job/job.h"
#include "os/console.h"
#include "ray/dashboard_client.h"

/// Jobs and Serve applications on any cluster whose dashboard is in reach.
namespace helio::run {

/// A job that is ready to be sent: its request names no local file.
struct PreparedJob {
  Json request;
  std::vector<ray::Package> packages = {};

  [[nodiscard]] std::string id() const { return JsonView(request)["submission_id"].text(); }
  /// Packs the code that `request` names. Relative paths start at `folder`. Throws Error.
  static PreparedJob pack(Json request, const os::Path& folder, const StringMap& environment);
};

/// In the form of Ray's own.
std::string new_submission_id();

/// Uploads and submits, with patience for a dashboard that is starting. The job runs once however often this
/// has to try. Throws Error, also if Ray has a job of that id already. `may_be_submitted` is set before the
/// job itself is first sent.
Task<> submit(PreparedJob job, ray::DashboardClient& dashboard, const os::Console& console,
              bool& may_be_submitted);

/// Stops a job, also one that has not been placed. Returns its status, which is final if `waits`. Throws
/// Error.
Task<std::string> stop(std::string id, ray::DashboardClient& dashboard, bool waits);

/// A line for each: its files, its size, and what is left out.
void describe_uploads(const std::vector<ray::Package>& packages, const os::Console& console);

}  // namespace helio::run
