#pragma once

#include <string>

#include "model/job/job.h"
#include "render/job/submitter_template.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr const char* kIntendedSession = "HELIO_RAY_SESSION";
/// As that session, it keeps a submitter from submitting.
inline constexpr const char* kNoSession = "none";
inline constexpr const char* kSubmissionId = "RAY_JOB_SUBMISSION_ID";

/// The RayCluster of a job that brings its own, named as in the job's status.
Json job_cluster(const model::RayJob& job, const Settings& settings);

/// The job's PodGroup, if the scheduler has one for it. `cluster` is null while the job needs none.
std::optional<Json> job_pod_group(const model::RayJob& job, const model::ClusterSpec* cluster,
                                  const Settings& settings);

/// `host:port` of the cluster's dashboard, for clients inside Kubernetes.
std::string dashboard_url(const model::RayCluster& cluster, const Settings& settings);

/// The Kubernetes Job that submits the attempt in the job's status, and whose log is the job's output.
/// Unless `session` is empty, the default command submits only to that session of Ray.
Json submitter_job(const model::RayJob& job, const model::RayCluster& cluster, const std::string& session,
                   const Settings& settings, JsonView head_auth = {});

/// A submitter for a job that has ended, which only prints its log.
Json log_copier_job(const model::RayJob& job, const model::RayCluster& cluster, const Settings& settings,
                    JsonView head_auth);

/// The container that submits in a stored Pod of that Job, where a webhook may have put another first.
JsonView submitter_container_of(JsonView pod);

}  // namespace helio::render
