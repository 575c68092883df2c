#pragma once

#include "model/kinds.h"

namespace helio::model {

/// The CustomResourceDefinition of a kind. To stay small enough for client-side `kubectl apply`, it lists
/// only the commonly edited fields of built-in Kubernetes types, and preserves unknown fields in them.
Json custom_resource_definition(const Kind& kind);

/// Whether a stored definition is Heliostat's, of any release, and not KubeRay's.
bool is_our_definition(JsonView definition);

}  // namespace helio::model
