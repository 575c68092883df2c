#pragma once

#include "model/job/job.h"

namespace helio::render {

inline constexpr const char* kSubmitterContainer = "ray-job-submitter";

/// The submitter of a job that describes none, without its command. The volumes that it needs go into
/// `pod_spec`.
Json default_submitter(const model::GroupSpec& head, Json& pod_spec);

/// The job's `submitterPodTemplate`, or the default one. If it runs our command in the head's image, it takes
/// from the head what it leaves unset and needs in order to run wherever the head does.
Json submitter_template(const model::RayJob& job, const model::GroupSpec& head);

/// Whether the submitter only sends the job's request, so that the operator may just as well.
bool submitter_only_submits(const model::JobSpec& spec);

}  // namespace helio::render
