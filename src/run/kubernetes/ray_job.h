#pragma once

#include "kube/client.h"
#include "model/job/status.h"
#include "os/console.h"
#include "ray/dashboard_client.h"

/// RayJobs whose job the command line submits or follows itself.
namespace helio::run::kubernetes {

/// The result that a finished RayJob's status records, in the form of Ray's own.
ray::JobInfo recorded_end(const model::JobStatus& status);

/// Gives the operator a moment to record the job's end, so that the RayJob agrees with what the command said.
Task<> let_status_catch_up(kube::Client& client, ObjectRef ray_job);

/// Prints the submitter Pod's log, which has the job's output after the cluster is gone. Returns false if
/// there is no such Pod.
Task<bool> copy_submitter_log(kube::Client& client, ObjectRef ray_job, int output);

}  // namespace helio::run::kubernetes
