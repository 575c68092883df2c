#pragma once

#include "model/kinds.h"
#include "plan/core/controller.h"

/// Finds jobs in the caches. Their index key is the name of the cluster that they run on.
namespace helio::plan {

inline model::JobStatus status_of_job(const StoredObject& job) {
  return model::JobStatus::from(parse_json(job.status));
}

/// The name of a RayJob that has chosen this cluster and has not ended, or an empty string.
std::string unfinished_job_on(const Observed& observed, const ObjectRef& cluster);

/// The status of the RayJob that controls this cluster, if there is one.
std::optional<model::JobStatus> status_of_job_with(const Observed& observed, const ObjectMeta& cluster);

/// The name of the cluster that a job may have begun or ceased to use with this change. Empty if none.
std::string cluster_with_changed_use(const Change<StoredObject>& change);

}  // namespace helio::plan
