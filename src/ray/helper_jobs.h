#pragma once

#include "ray/dashboard_client.h"

/// What Ray's dashboard has no route for is done by short jobs of our own. These throw Error.
namespace helio::ray {

/// A job's working directory as `submit` names it, so that Ray unpacks it into a folder that no other job
/// has.
std::string own_package_name(const std::string& name, const std::string& job_id);

/// Starts a job with the id `own_id` that finds the output files of `job_id`, on the node that ran it, and
/// offers up to `max_bytes` of them in the log folder.
Task<> offer_outputs(DashboardClient& dashboard, std::string job_id, std::string own_id, uintmax_t max_bytes);

/// Starts a job with the id `output_search_id(job_id)`, which succeeds only if `job_id` has left no output
/// files. With `holds_node`, a search that finds some keeps the autoscaler from removing their node.
Task<> start_output_search(DashboardClient& dashboard, const std::string& job_id, bool holds_node);
std::string output_search_id(const std::string& job_id);

/// Stops a job that is still waiting to be placed.
Task<> cancel_pending_job(DashboardClient& dashboard, std::string job_id);

/// Stops a helper, if that is possible. It throws no Error.
Task<> dismiss(DashboardClient& dashboard, std::string helper_id);

/// Whether this record from Ray's list of jobs is a helper's.
bool is_helper(JsonView job);

}  // namespace helio::ray
