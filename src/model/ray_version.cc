#include "model/ray_version.h"

#include <utility>

#include "base/text.h"

namespace helio::model {

bool ray_version_at_least(std::string_view version, int major, int minor) {
  if (version.starts_with('v')) version.remove_prefix(1);
  const Strings parts = split(version.substr(0, version.find_first_not_of("0123456789.")), '.');
  if (parts.size() < 2) return false;
  return std::pair(parse_integer(parts[0]).value_or(0), parse_integer(parts[1]).value_or(0)) >=
         std::pair<int64_t, int64_t>(major, minor);
}

}  // namespace helio::model
