#pragma once

#include "kube/client.h"
#include "model/job/job.h"
#include "run/outputs.h"

/// Decides how long the cluster of a RayJob made by the command line stays. The operator enforces that, so it
/// works even if the command is killed.
namespace helio::run::kubernetes {

struct Lifetime {
  std::optional<int64_t> ttl_seconds = {};  ///< How long the whole cluster stays after the job's end.
  std::optional<Duration> idle_time = {};   ///< Or how long it may be idle before it goes.
};

/// False under KubeRay's operator, which ignores our annotations. Known once the job has a status.
bool has_our_operator(const model::RayJob& job);

/// Sets the RayJob's clean-up. By default the GPUs go when the job ends, and the rest ten minutes later.
void plan_cleanup(Json& ray_job, const Lifetime& lifetime);
/// Removes the annotations that make the cluster wait until its output files are fetched.
void stop_keeping_outputs(Json& ray_job);

/// A sentence on when the cluster of this stored RayJob goes. Empty if the job has no cluster of its own.
std::string describe_cleanup(JsonView ray_job);
/// A sentence on how long the cluster keeps output files that nobody has fetched.
std::string describe_wait_for_outputs(JsonView ray_job);
/// A sentence on how to fetch the output files, if the RayJob's cluster still waits for that. Else empty.
Task<std::string> reminder_of_outputs(kube::Client& client, Json ray_job);

/// Annotates the RayJob so that the operator ends it soon after `keep_waiting` stops.
Task<> limit_the_wait(kube::Client& client, Json& ray_job);
/// Tells the operator that this command is still waiting. It ends only when cancelled.
Task<> keep_waiting(kube::Client& client, ObjectRef ray_job);

/// Fetches the job's output files. Keeps the cluster meanwhile, and releases it once all have arrived.
Task<> fetch_and_release(kube::Client& client, ObjectRef ray_job, ray::Dashboard dashboard, Outputs& outputs,
                         const os::Console& console);

}  // namespace helio::run::kubernetes
