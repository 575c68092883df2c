#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace helio {

/// Converts a text file to UTF-8 without a byte-order mark. Returns nullopt for invalid UTF-16 or UTF-32.
std::optional<std::string> to_utf8(std::string bytes);

/// Puts U+FFFD in place of whatever is not UTF-8.
std::string replace_invalid_utf8(std::string_view bytes);

}  // namespace helio
