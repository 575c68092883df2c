#include "base/time_zone.h"

#include <cctz/time_zone.h>

#include <algorithm>
#include <cctype>
#include <string>

namespace helio {
namespace {

constexpr cctz::civil_second kEpoch(1970, 1, 1, 0, 0, 0);

/// The library would also take the path of any file.
bool is_zone_name(std::string_view name) {
  constexpr size_t kMaxLength = 64;
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '_' || c == '-' || c == '+';
  };
  return !name.empty() && name.size() <= kMaxLength &&
         std::isupper(static_cast<unsigned char>(name[0])) != 0 && std::ranges::all_of(name, is_allowed);
}

}  // namespace

TimeZone::TimeZone(const cctz::time_zone& zone) : zone_(std::make_shared<cctz::time_zone>(zone)) {}

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  cctz::time_zone zone;
  if (!is_zone_name(name) || !cctz::load_time_zone(std::string(name), &zone)) return std::nullopt;
  return TimeZone(zone);
}

LocalTime TimeZone::local(Time time) const {
  return LocalTime(
      std::chrono::seconds(cctz::convert(std::chrono::floor<std::chrono::seconds>(time), *zone_) - kEpoch));
}

TimeZone::Moments TimeZone::moments_of(LocalTime local) const {
  using Lookup = cctz::time_zone::civil_lookup;
  const Lookup found = zone_->lookup(kEpoch + local.time_since_epoch().count());
  if (found.kind == Lookup::SKIPPED) return {.first = found.trans, .is_skipped = true};
  if (found.kind == Lookup::REPEATED) return {.first = found.pre, .second = found.post};
  return {.first = found.pre};
}

}  // namespace helio
