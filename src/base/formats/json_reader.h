#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/document.h"

namespace helio {

/// The objects of `text` with their positions, or nothing unless it is JSON objects throughout.
std::optional<std::vector<Document>> read_json_stream(std::string_view text);

}  // namespace helio
