#pragma once

#include "inspect/diagnosis.h"
#include "model/job/job.h"

/// The steps of `diagnose`.
namespace helio::inspect {

/// Returns nullopt if all of the cluster's Pods exist and are ready.
std::optional<Diagnosis> diagnose_pods(const model::RayCluster& cluster, const Evidence& evidence);
/// Returns nullopt for a Pod that is ready, or is starting normally.
std::optional<Diagnosis> diagnose_pod(JsonView pod, const Evidence& evidence);
/// The status of a container that was recently OOM-killed, even if it is running again.
JsonView container_killed_for_memory(JsonView pod, Time now);
std::optional<Diagnosis> recent_memory_kill(const Evidence& evidence);

/// For a job or a service that cannot reach something from a cluster whose `networkPolicy` denies egress.
/// `found` is what the rest of the evidence shows.
Diagnosis with_denied_egress(Diagnosis found, const Evidence& evidence);

/// The resources that tasks, actors or placement groups are waiting for.
Strings unmet_demands(const Evidence& evidence);
/// The most informative line of an error message from Ray, which is usually a Python traceback.
std::string gist(const std::string& message);
/// The first line of `message`, without Ray's "last available logs" heading.
std::string headline(const std::string& message);

/// Diagnoses a failed RayJob, or one whose Ray job has failed. `message` comes from Ray or from the status.
Diagnosis diagnose_failure(const model::RayJob& job, const std::string& message, const Evidence& evidence);

Time last_seen(JsonView event);
/// The message of the newest event with this `reason` about the object called `name`. If `reason` is empty,
/// that of the newest warning.
std::string newest_event(const Evidence& evidence, const std::string& name, std::string_view reason = "");

}  // namespace helio::inspect
