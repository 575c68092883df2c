#pragma once

#include <optional>
#include <string>

namespace helio {

/// The bytes of a text file as UTF-8, without a byte-order mark. Nothing if they are broken UTF-16 or UTF-32.
std::optional<std::string> to_utf8(std::string bytes);

}  // namespace helio
