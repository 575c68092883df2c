#pragma once

#include "model/kinds.h"

namespace helio::model {

/// The CustomResourceDefinition of a kind. It is small enough for plain `kubectl apply`: of Kubernetes' own
/// types it spells out the commonly edited fields, and preserves the rest.
Json custom_resource_definition(const Kind& kind);

}  // namespace helio::model
