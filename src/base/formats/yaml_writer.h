#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace helio {

/// A YAML stream with one document for each value. It reads back to the same values.
std::string to_yaml_text(const std::vector<Json>& documents);

}  // namespace helio
