#pragma once

#include "inspect/evidence.h"
#include "kube/client.h"

namespace helio::remote {

enum class WhichPods : uint8_t { kOneOfEachState, kAll };

/// Gathers the object's cluster, the outlines of its Pods, and events. Whatever cannot be read is listed in
/// `gaps`.
Task<inspect::Evidence> gather_evidence(kube::Client& client, Json object,
                                        WhichPods which = WhichPods::kOneOfEachState);

/// Adds what Ray knows, if there is a head and it answers soon.
Task<> ask_ray(kube::Client& client, inspect::Evidence& evidence, const StringMap& environment);

}  // namespace helio::remote
