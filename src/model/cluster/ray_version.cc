#include "model/cluster/ray_version.h"

#include <utility>

#include "base/text.h"

namespace helio::model {
namespace {

/// Returns the image's tag up to its first dash, or "" if it is not an official Ray image.
std::string_view ray_tag_of(std::string_view image) {
  const std::string_view named = image.substr(0, image.find('@'));
  if (!contains(named, "rayproject/ray") && !contains(named, "anyscale/ray")) return "";
  const size_t colon = named.find(':', named.rfind('/'));
  return colon == std::string_view::npos ? "latest"
                                         : named.substr(colon + 1, named.find('-', colon) - colon - 1);
}

}  // namespace

std::string ray_version_of_image(std::string_view image) {
  const Strings parts = split(ray_tag_of(image), '.');
  return parts.size() >= 3 && parse_integer(parts[0]) ? join({parts.begin(), parts.begin() + 3}, ".") : "";
}

std::string with_cuda(const std::string& image) {
  if (!contains(image, "rayproject/ray:") || contains(image, "@")) return image;
  // The tag is VERSION[-PYTHON][-PLATFORM][-ARCHITECTURE].
  const size_t tag_at = image.rfind(':') + 1;
  Strings parts = split(image.substr(tag_at), '-');
  std::erase(parts, "cpu");
  const size_t plain = parts.size() > 1 && parts[1].starts_with("py") ? 2 : 1;
  return parts.size() == plain ? image.substr(0, tag_at) + join(parts, "-") + "-gpu" : image;
}

bool is_official_ray_image(std::string_view image) { return !ray_tag_of(image).empty(); }

bool is_floating_ray_image(std::string_view image) {
  return !contains(image, "@") && (ray_tag_of(image) == "nightly" || ray_tag_of(image) == "latest");
}

bool ray_version_at_least(std::string_view version, int major, int minor) {
  if (version.starts_with('v')) version.remove_prefix(1);
  const Strings parts = split(version.substr(0, version.find_first_not_of("0123456789.")), '.');
  if (parts.size() < 2) return false;
  return std::pair(parse_integer(parts[0]).value_or(0), parse_integer(parts[1]).value_or(0)) >=
         std::pair<int64_t, int64_t>(major, minor);
}

}  // namespace helio::model
