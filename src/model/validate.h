#pragma once

#include "base/problem.h"
#include "model/job.h"

namespace helio::model {

/// Everything wrong with a RayCluster or RayJob, whatever it is to run on: its shape first and, if that is
/// sound, its meaning. `misspelling` is the severity of unknown fields.
Problems validate(JsonView object, Severity misspelling);

/// The rules about meaning. They expect a sound shape.
void check_cluster_spec(const ClusterSpec& spec, Problems& problems);
/// Those that also depend on the annotations of the cluster, or of the job that passes them on to it.
void check_cluster_annotations(const ClusterSpec& spec, const StringMap& annotations, Problems& problems);
void check_job_spec(const JobSpec& spec, Problems& problems);

}  // namespace helio::model
