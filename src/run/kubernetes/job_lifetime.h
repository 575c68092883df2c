#pragma once

#include "kube/client.h"
#include "run/outputs.h"

/// How long the cluster of a RayJob that the command line makes is kept. The operator sees to it, so it holds
/// if the command is killed.
namespace helio::run::kubernetes {

struct Lifetime {
  std::optional<int64_t> ttl_seconds = {};  ///< The whole cluster stays so long after the job's end.
  std::optional<Duration> idle_time = {};   ///< Or until it has been idle for so long.
};

/// With no choice made here or in the RayJob, the GPUs go when the job ends and the rest ten minutes later.
void plan_cleanup(Json& ray_job, const Lifetime& lifetime);
/// Takes back what `plan_cleanup` did so that the cluster waits for its output files to be fetched.
void forgo_outputs(Json& ray_job);

/// A sentence on when the cluster of this stored RayJob goes. Empty if the job has no cluster of its own.
std::string describe_cleanup(JsonView ray_job);
/// The same while output files are left on it.
std::string describe_wait_for_outputs(JsonView ray_job);
/// A sentence that names the command to fetch them, if this RayJob's cluster waits for that. Else empty.
Task<std::string> reminder_of_outputs(kube::Client& client, Json ray_job);

/// Has the operator end the job soon after this command has stopped waiting to submit it.
Task<> limit_the_wait(kube::Client& client, Json& ray_job);
/// Tells the operator that this command is still waiting. It ends only when cancelled.
Task<> keep_waiting(kube::Client& client, ObjectRef ray_job);

/// Fetches the job's output files, holds its cluster meanwhile, and lets that go once it has them all.
Task<> bring_outputs(kube::Client& client, ObjectRef ray_job, ray::Dashboard dashboard, Outputs& outputs,
                     const os::Console& console);

}  // namespace helio::run::kubernetes
