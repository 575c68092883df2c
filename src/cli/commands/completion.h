#pragma once

#include "cli/menu.h"

namespace helio::cli {

/// Completes the last word, in the form that kubectl expects of a plugin: a candidate and its description on
/// each line, and then a directive. After an error there are no candidates.
std::string complete(const Menu& menu, Strings words, const StringMap& environment);

}  // namespace helio::cli
