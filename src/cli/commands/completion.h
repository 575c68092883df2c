#pragma once

#include "cli/menu.h"

namespace helio::cli {

/// What may stand for the last word, in the form that kubectl expects of a plugin: a candidate and its
/// description on each line, and then a directive. Whatever fails gives no candidates.
std::string complete(const Menu& menu, Strings words, const StringMap& environment);

}  // namespace helio::cli
