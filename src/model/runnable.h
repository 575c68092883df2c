#pragma once

#include <optional>
#include <string>

#include "model/job/job.h"
#include "model/manifest.h"

/// Chooses what `helio run` runs from a manifest, on any target.
namespace helio::model {

/// The object to run. Other kinds win over a RayCluster, since a cluster beside a job is there for that job.
/// `wanted` is a name, or empty. Throws Error unless exactly one object matches.
const ManifestObject& object_to_run(const Manifest& manifest, const std::string& wanted);

/// Whether `object_to_run` needs no name.
bool has_one_thing_to_run(const Manifest& manifest);

/// The object that holds the spec of the cluster that `chosen` runs on.
const ManifestObject& cluster_holder(const Manifest& manifest, const ManifestObject& chosen);

/// The job spec of a RayJob, or the job template of a RayCronJob, which is run once and at once.
std::optional<JobSpec> job_of(const ManifestObject& object);

std::string name_of(const ManifestObject& object);

}  // namespace helio::model
