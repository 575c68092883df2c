#pragma once

#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

#include "base/schedule/time_zone.h"
#include "base/time.h"

namespace helio {

/// Five cron fields, or a descriptor such as `@daily` or `@every 90m`.
///
/// When clocks change, a schedule that names its hours still ticks once: at the change if its time is
/// skipped, and the first time round if that is repeated. One for every hour follows the time that really
/// passes.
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
  bool either_day_will_do_ = false;  ///< As cron has it when both kinds of day are restricted.
  std::optional<Duration> period_;
};

}  // namespace helio
