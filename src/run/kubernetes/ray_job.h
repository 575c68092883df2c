#pragma once

#include "kube/client.h"
#include "model/job/status.h"
#include "os/console.h"
#include "ray/dashboard_client.h"

/// RayJobs whose job the command line submits or follows itself.
namespace helio::run::kubernetes {

/// Creates an InteractiveMode RayJob. If an interrupted command left the same one unsubmitted, that is
/// returned instead. The caller must `keep_waiting` until it has submitted the job.
Task<Json> create_or_resume(kube::Client& client, Json ray_job, bool any_id_will_do,
                            const os::Console& console);

/// The result that a finished RayJob's status records, in the form of Ray's own.
ray::JobInfo recorded_end(const model::JobStatus& status);

/// Gives the operator a moment to record the job's end, so that the RayJob agrees with what the command said.
Task<> let_status_catch_up(kube::Client& client, ObjectRef ray_job);

/// Prints the submitter Pod's log, which has the job's output after the cluster is gone. Returns false if
/// there is no such Pod.
Task<bool> copy_submitter_log(kube::Client& client, ObjectRef ray_job, int output);

}  // namespace helio::run::kubernetes
