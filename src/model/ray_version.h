#pragma once

#include <string_view>

namespace helio::model {

/// False for text that is not a version, such as "" or "nightly".
bool ray_version_at_least(std::string_view version, int major, int minor);

}  // namespace helio::model
