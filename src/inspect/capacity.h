#pragma once

#include "inspect/diagnosis.h"
#include "model/job/job.h"

/// What `heliostat.dev/fallback` and `heliostat.dev/start-at` mean for Pods that find no node.
namespace helio::inspect {

/// Adds to a diagnosis of unschedulable Pods what the operator will do about them, or could.
std::optional<Diagnosis> with_capacity_options(std::optional<Diagnosis> found,
                                               const model::RayCluster& cluster, const Evidence& evidence);

/// A job that runs on its minimum of workers, as it was asked to, is well although other Pods have no node.
Diagnosis unless_started_at_minimum(Diagnosis found, const model::RayJob& job, const Evidence& evidence);

/// A row for each pair of groups of which one has Pods that stand in for the other's.
std::vector<Strings> stand_in_rows(const Evidence& evidence);

}  // namespace helio::inspect
