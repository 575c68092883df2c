#pragma once

#include <set>

#include "kube/protobuf/message.h"

namespace helio::testing {

/// What a protobuf watch would give of this Pod. `seen` gets each field that the Pod has.
Json outline_of(JsonView pod, std::set<const kube::protobuf::Field*>* seen = nullptr);

}  // namespace helio::testing
