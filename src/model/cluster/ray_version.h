#pragma once

#include <string>
#include <string_view>

namespace helio::model {

/// Used when no Ray version is specified.
inline constexpr const char* kDefaultRayVersion = "2.61.0";

/// False for text that is not a version, such as "" or "nightly".
bool ray_version_at_least(std::string_view version, int major, int minor);
inline bool ray_checks_tokens(std::string_view version) { return ray_version_at_least(version, 2, 52); }

/// Returns "2.54.0" for `rayproject/ray:2.54.0-py311`. Returns "" for an image that is not an official Ray
/// image, because its tag may mean anything.
std::string ray_version_of_image(std::string_view image);
/// Returns the CUDA variant of an official CPU-only Ray image, and any other image unchanged.
std::string with_cuda(const std::string& image);
/// Those run as the user `ray`, uid 1000.
bool is_official_ray_image(std::string_view image);
/// Whether `image` is an official Ray image with a moving tag, such as `nightly`.
bool is_floating_ray_image(std::string_view image);

}  // namespace helio::model
