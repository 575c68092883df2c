#pragma once

#include <map>
#include <string_view>

namespace helio::testing {

/// Hands any bytes to a parser. An Error is a refusal, and is caught; whatever else comes out is a fault.
using FuzzTarget = void (*)(std::string_view input);

/// Each has a folder of the same name in seeds/.
const std::map<std::string_view, FuzzTarget>& fuzz_targets();

}  // namespace helio::testing
