#pragma once

#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

#include "base/schedule/time_zone.h"
#include "base/time.h"

namespace helio {

/// A schedule given as five cron fields, or as a descriptor such as `@daily` or `@every 90m`.
///
/// Across daylight saving changes, a schedule with specific hours still fires exactly once: at the change if
/// its time is skipped, and at the first occurrence if its time repeats. A schedule that covers every hour
/// follows elapsed time instead.
class CronSchedule {
 public:
  /// Throws an Error that names the field at fault.
  static CronSchedule parse(std::string_view text);

  /// The first tick after `time`. Nothing if no day ever matches.
  [[nodiscard]] std::optional<Time> first_after(Time time, const TimeZone& zone) const;
  /// The last tick that is after `time` and not after `limit`.
  [[nodiscard]] std::optional<Time> last_after(Time time, Time limit, const TimeZone& zone) const;

 private:
  using Values = std::bitset<64>;

  [[nodiscard]] bool matches(std::chrono::local_days day) const;
  [[nodiscard]] std::vector<Time> ticks_on(std::chrono::local_days day, const TimeZone& zone) const;

  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  Values weekdays_;
  bool either_day_will_do_ = false;  ///< Day and weekday are both restricted, so cron matches either.
  std::optional<Duration> period_;
};

}  // namespace helio
