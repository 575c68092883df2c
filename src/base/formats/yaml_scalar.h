#pragma once

#include <string_view>

#include "base/json.h"

namespace helio {

/// What an unquoted YAML scalar means to kubectl: YAML 1.1 booleans and octals, but no timestamps and
/// no base 60. Whole numbers become integers however they are written.
Json resolve_plain_scalar(std::string_view text);

/// Whether PyYAML reads the unquoted scalar `text` as a string, although kubectl reads it as `value`.
bool is_text_to_pyyaml(std::string_view text, const Json& value);

}  // namespace helio
