#pragma once

#include "base/text.h"

namespace helio {

/// Letters, digits and underscores, and no digit first.
bool is_variable_name(std::string_view text);

/// Reads a .env file: lines of NAME=VALUE, with comments, `export` and quotes as Docker Compose has them.
/// Nothing is expanded. Throws SyntaxError, whose message never shows a value.
StringMap parse_env_file(std::string_view text);

}  // namespace helio
