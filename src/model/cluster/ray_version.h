#pragma once

#include <string>
#include <string_view>

namespace helio::model {

/// For whatever names no version.
inline constexpr const char* kDefaultRayVersion = "2.61.0";

/// False for text that is not a version, such as "" or "nightly".
bool ray_version_at_least(std::string_view version, int major, int minor);
inline bool ray_checks_tokens(std::string_view version) { return ray_version_at_least(version, 2, 52); }

/// "2.54.0" of `rayproject/ray:2.54.0-py311`. Empty for an image that is not Ray's own, whose tag may mean
/// anything.
std::string ray_version_of_image(std::string_view image);
/// The variant with CUDA, if this is Ray's own image without it; else the image as it is.
std::string with_cuda(const std::string& image);
/// Whether it is Ray's own at a tag that moves, such as nightly.
bool is_floating_ray_image(std::string_view image);

}  // namespace helio::model
