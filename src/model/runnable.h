#pragma once

#include <optional>
#include <string>

#include "model/job/job.h"
#include "model/manifest.h"

/// What `helio run` makes of a manifest, wherever it runs it.
namespace helio::model {

/// Anything rather than a cluster, since one beside a job is there for that job. `wanted` is a name, or
/// empty. Throws Error if that leaves none, or several.
const ManifestObject& object_to_run(const Manifest& manifest, const std::string& wanted);

/// The object that holds the spec of the cluster that `chosen` runs on.
const ManifestObject& cluster_holder(const Manifest& manifest, const ManifestObject& chosen);

/// A cron job's is run once, now.
std::optional<JobSpec> job_of(const ManifestObject& object);

std::string name_of(const ManifestObject& object);

}  // namespace helio::model
