#pragma once

#include <string>

#include "model/job.h"
#include "render/settings.h"

namespace helio::render {

/// On a RayJob in HTTPMode: the attempt, and the Ray session that it was, or was about to be, submitted to.
inline constexpr const char* kSubmittedTo = "heliostat.dev/submitted-to";

/// The RayCluster of a job that brings its own, named as in the job's status.
Json job_cluster(const model::RayJob& job);

/// `host:port` of the cluster's dashboard, for clients inside Kubernetes.
std::string dashboard_url(const model::RayCluster& cluster, const Settings& settings);

/// The Kubernetes Job that submits the attempt in the job's status, and whose log is the job's output.
/// Unless `session` is empty, the default command submits only to that session of Ray.
Json submitter_job(const model::RayJob& job, const model::RayCluster& cluster, const std::string& session,
                   const Settings& settings);

}  // namespace helio::render
