#pragma once

#include <string>

#include "model/job/job.h"
#include "render/job/submitter_template.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr const char* kIntendedSession = "HELIO_RAY_SESSION";
/// A value for `kIntendedSession` that matches no session, so the submitter does not submit.
inline constexpr const char* kNoSession = "none";
inline constexpr const char* kSubmissionId = "RAY_JOB_SUBMISSION_ID";

/// The RayCluster for a job with a `rayClusterSpec`. Its name is taken from the job's status.
Json job_cluster(const model::RayJob& job, const Settings& settings);

/// The job's PodGroup, if the scheduler has one for it. `cluster` is null while the job needs none.
std::optional<Json> job_pod_group(const model::RayJob& job, const model::ClusterSpec* cluster,
                                  const Settings& settings);

/// `host:port` of the cluster's dashboard, for clients inside Kubernetes.
std::string dashboard_url(const model::RayCluster& cluster, const Settings& settings);

/// The Kubernetes Job that submits the RayJob's current attempt, and whose log is the Ray job's output. If
/// `session` is not empty, the default command submits only to that Ray session.
Json submitter_job(const model::RayJob& job, const model::RayCluster& cluster, const std::string& session,
                   const Settings& settings, JsonView head_auth = {});

/// A submitter Job that submits nothing, and only prints the log of a Ray job that has ended.
Json log_copier_job(const model::RayJob& job, const model::RayCluster& cluster, const Settings& settings,
                    JsonView head_auth);

/// Finds the submitter container in a Pod of the submitter Job. A webhook may have put another one first.
JsonView submitter_container_of(JsonView pod);

}  // namespace helio::render
