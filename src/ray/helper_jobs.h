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

/// Starts the job `output_search_id(job_id)`. It succeeds only if `job_id` has left no output files, so that
/// a crash counts as "there may be some". With `holds_node` it runs on if it finds any, to keep their node
/// busy.
Task<> start_output_search(DashboardClient& dashboard, const std::string& job_id, bool holds_node);
std::string output_search_id(const std::string& job_id);

/// Stops a job that is still waiting to be scheduled.
Task<> cancel_pending_job(DashboardClient& dashboard, std::string job_id);

/// Tries to stop a helper job, and ignores any Error.
Task<> dismiss(DashboardClient& dashboard, std::string helper_id);

/// Whether an entry in Ray's list of jobs is a helper job.
bool is_helper(JsonView job);

}  // namespace helio::ray
