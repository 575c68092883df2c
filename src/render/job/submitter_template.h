#pragma once

#include "model/job/job.h"

namespace helio::render {

inline constexpr const char* kSubmitterContainer = "ray-job-submitter";

/// The submitter container, without its command, for a job with no `submitterPodTemplate`. Adds the volumes
/// that it needs to `pod_spec`.
Json default_submitter(const model::GroupSpec& head, Json& pod_spec);

/// The job's `submitterPodTemplate`, or the default one. If it runs our command in the head's image, its
/// unset scheduling and security settings are copied from the head, so that it can run wherever the head can.
Json submitter_template(const model::RayJob& job, const model::GroupSpec& head);

/// Whether the submitter would do nothing but send the job's request, so that the operator can send it.
bool submitter_only_submits(const model::JobSpec& spec);

}  // namespace helio::render
