#pragma once

#include "kube/protobuf/message.h"

namespace helio::kube::protobuf {

/// The fields that are read of a kind. Those of a Pod are its outline: what planners and diagnoses look at.
/// Throws Error for a kind that is never asked for as protobuf.
Fields fields_of(std::string_view kind);

}  // namespace helio::kube::protobuf
