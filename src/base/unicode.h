#pragma once

#include <optional>
#include <string>

namespace helio {

/// Converts a text file to UTF-8 without a byte-order mark. Returns nullopt for invalid UTF-16 or UTF-32.
std::optional<std::string> to_utf8(std::string bytes);

}  // namespace helio
