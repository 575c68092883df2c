#pragma once

#include <string_view>

#include "model/schema/schema.h"

namespace helio::model {

/// The full schema of a type such as `PodSpec`, as a kube-apiserver publishes it.
const Schema& kubernetes_type(std::string_view name);

/// Whether any known Kubernetes type has a field of this name.
bool is_kubernetes_field_name(std::string_view name);

}  // namespace helio::model
