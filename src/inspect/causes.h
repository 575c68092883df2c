#pragma once

#include "inspect/diagnosis.h"
#include "model/job/job.h"

/// The parts of `diagnose`.
namespace helio::inspect {

/// Nothing if all of the cluster's Pods are there and ready.
std::optional<Diagnosis> diagnose_pods(const model::RayCluster& cluster, const Evidence& evidence);
/// Nothing for a Pod that is ready, or only starting.
std::optional<Diagnosis> diagnose_pod(JsonView pod, const Evidence& evidence);
/// A container that ran out of memory a short while ago, though it may be up again.
std::optional<Diagnosis> recent_memory_kill(const Evidence& evidence);

/// The resources that tasks, actors or placement groups are waiting for.
Strings unmet_demands(const Evidence& evidence);
/// The line of a message from Ray that says most. Those are mostly Python tracebacks.
std::string gist(const std::string& message);
/// Its first line, without the heading of the log that may follow.
std::string headline(const std::string& message);

/// Of a RayJob that has failed, or whose job has. `message` is Ray's or the status's.
Diagnosis diagnose_failure(const model::RayJob& job, const std::string& message, const Evidence& evidence);

Time last_seen(JsonView event);
/// The message of the newest event about the object of this name that has the reason or, without one, is a
/// warning.
std::string newest_event(const Evidence& evidence, const std::string& name, std::string_view reason = "");

}  // namespace helio::inspect
