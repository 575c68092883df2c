#pragma once

#include <map>
#include <string>

#include "base/kubernetes/quantity.h"

namespace helio::render {

/// By the name of the resource.
using Amounts = std::map<std::string, Quantity>;

/// Adds what `count` Pods of this template ask for: each container's requests or, without one, its limit.
void add_requests(JsonView pod_template, int64_t count, Amounts& totals);
JsonObject amounts_json(const Amounts& amounts);

}  // namespace helio::render
