#pragma once

#include "ray/dashboard_client.h"

/// Helper jobs are short Ray jobs that do what the dashboard has no API for. These functions throw Error.
namespace helio::ray {

/// Returns a package name that is unique to `job_id`, so that Ray unpacks the job's working directory into a
/// folder that no other job shares.
std::string own_package_name(const std::string& name, const std::string& job_id);

/// Starts a helper job `own_id` on the node that ran `job_id`. It finds that job's output files, and puts up
/// to `max_bytes` of them in Ray's log folder, from where the dashboard can serve them.
Task<> offer_outputs(DashboardClient& dashboard, std::string job_id, std::string own_id, uintmax_t max_bytes);

/// Whether the job may have left output files. Starts a search, and returns true until the search has found
/// none, so poll it. With `holds_node`, a search that finds files keeps the autoscaler off their node.
Task<bool> may_have_outputs(DashboardClient& dashboard, std::string job_id, bool holds_node);

/// Stops a job that is still waiting to be scheduled.
Task<> cancel_pending_job(DashboardClient& dashboard, std::string job_id);

/// Tries to stop a helper job, and ignores any Error.
Task<> dismiss(DashboardClient& dashboard, std::string helper_id);

/// Whether an entry in Ray's list of jobs is a helper job.
bool is_helper(JsonView job);

}  // namespace helio::ray
