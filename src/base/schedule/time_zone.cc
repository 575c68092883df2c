#include "base/schedule/time_zone.h"

#include <absl/time/time.h>

#include <cctype>
#include <string>

#include "base/text.h"

namespace helio {
namespace {

constexpr absl::CivilSecond kEpoch(1970, 1, 1, 0, 0, 0);

/// Rejects file paths, which Abseil would otherwise load as time zones.
bool is_zone_name(std::string_view name) {
  constexpr size_t kMaxLength = 64;
  return !name.empty() && name.size() <= kMaxLength &&
         std::isupper(static_cast<unsigned char>(name[0])) != 0 && is_alphanumeric_or("/_-+", name);
}

}  // namespace

struct TimeZone::Rules {
  absl::TimeZone zone;
};

TimeZone::TimeZone(const Rules& rules) : rules_(std::make_shared<Rules>(rules)) {}

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  Rules rules;
  if (!is_zone_name(name) || !absl::LoadTimeZone(std::string(name), &rules.zone)) return std::nullopt;
  return TimeZone(rules);
}

LocalTime TimeZone::local(Time time) const {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch();
  const absl::CivilSecond shown = absl::ToCivilSecond(absl::FromUnixSeconds(seconds.count()), rules_->zone);
  return LocalTime(std::chrono::seconds(shown - kEpoch));
}

TimeZone::Moments TimeZone::moments_of(LocalTime local) const {
  using Found = absl::TimeZone::TimeInfo;
  const auto time = [](absl::Time moment) { return Time(std::chrono::seconds(absl::ToUnixSeconds(moment))); };
  const Found found = rules_->zone.At(kEpoch + local.time_since_epoch().count());
  if (found.kind == Found::SKIPPED) return {.first = time(found.trans), .is_skipped = true};
  if (found.kind == Found::REPEATED) return {.first = time(found.pre), .second = time(found.post)};
  return {.first = time(found.pre)};
}

}  // namespace helio
