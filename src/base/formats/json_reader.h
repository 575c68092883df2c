#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/document.h"

namespace helio {

/// Parses a sequence of JSON objects, with positions. Returns nullopt if `text` holds anything else.
std::optional<std::vector<Document>> read_json_stream(std::string_view text);

}  // namespace helio
