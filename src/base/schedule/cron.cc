#include "base/schedule/cron.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace helio {
namespace {

using std::chrono::days;
using std::chrono::local_days;

constexpr size_t kHoursPerDay = 24;
constexpr size_t kMinutesPerHour = 60;
/// The longest gap between two 29ths of February.
constexpr days kLongestGap(8 * 366);

struct CronField {
  std::string_view name;
  int64_t least;
  int64_t most;
  std::string_view words = {};  ///< Names for the values, starting at `least`.

  [[nodiscard]] int64_t value_of(std::string_view text) const {
    const Strings known = split(words, ' ');
    const auto word = std::ranges::find(known, to_lower(text));
    const int64_t value =
        word != known.end() ? least + (word - known.begin()) : parse_integer(text).value_or(-1);
    if (value < least || value > most)
      throw Error("the {} {:?} is not from {} to {}", name, text, least, most);
    return value;
  }

  /// One of `*`, `a` and `a-b`, perhaps with `/step`.
  void add_range(std::string_view text, std::bitset<64>& values) const {
    const size_t slash = text.find('/');
    const bool has_step = slash != std::string_view::npos;
    const int64_t step = has_step ? parse_integer(text.substr(slash + 1)).value_or(0) : 1;
    if (step < 1) throw Error("the step of the {} {:?} is not a positive number", name, text);
    const std::string_view range = text.substr(0, slash);
    const size_t dash = range.find('-');
    const bool is_all = range == "*" || range == "?";
    const int64_t first = is_all ? least : value_of(range.substr(0, dash));
    int64_t last = is_all || has_step ? most : first;
    if (dash != std::string_view::npos) last = value_of(range.substr(dash + 1));
    if (last < first) throw Error("the {} {:?} runs backwards", name, text);
    for (int64_t value = first; value <= last; value += std::min(step, most + 1))
      values.set(static_cast<size_t>(value));
  }

  [[nodiscard]] std::bitset<64> parse(std::string_view text) const {
    std::bitset<64> values;
    for (const std::string& range : split(text, ',')) add_range(range, values);
    if (values.none()) throw Error("the {} {:?} names no value", name, text);
    return values;
  }
};

bool is_unrestricted(std::string_view field) {
  return std::ranges::any_of(split(field, ','), [](const std::string& range) {
    return range == "*" || range == "?" || range == "*/1" || range == "?/1";
  });
}

std::string expand_descriptor(std::string_view text) {
  static const StringMap descriptors = {{"@yearly", "0 0 1 1 *"},  {"@annually", "0 0 1 1 *"},
                                        {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
                                        {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
                                        {"@hourly", "0 * * * *"}};
  if (!text.starts_with('@')) return replace_all(text, "\t", " ");
  if (!descriptors.contains(text))
    throw Error("{:?} is not @hourly, @daily, @weekly, @monthly, @yearly or @every", text);
  return lookup(descriptors, text);
}

local_days day_of(Time time, const TimeZone& zone) { return std::chrono::floor<days>(zone.local(time)); }

}  // namespace

CronSchedule CronSchedule::parse(std::string_view text) {
  constexpr std::string_view kEvery = "@every ";
  text = trim(text);
  CronSchedule schedule;
  if (text.starts_with(kEvery)) {
    const Duration period = parse_duration(trim(text.substr(kEvery.size()))).value_or(0s);
    if (period < 1min) throw Error("@every needs a time of at least 1m, such as 90m");
    schedule.period_ = std::chrono::floor<std::chrono::seconds>(period);
    return schedule;
  }
  const Strings fields = split(expand_descriptor(text), ' ');
  if (fields.size() != 5) {
    throw Error("it has {}, not the five of minute, hour, day, month and weekday",
                counted(std::ssize(fields), "field"));
  }
  schedule.minutes_ = CronField{"minute", 0, 59}.parse(fields[0]);
  schedule.hours_ = CronField{"hour", 0, 23}.parse(fields[1]);
  schedule.days_ = CronField{"day", 1, 31}.parse(fields[2]);
  schedule.months_ =
      CronField{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"}.parse(fields[3]);
  schedule.weekdays_ = CronField{"weekday", 0, 6, "sun mon tue wed thu fri sat"}.parse(fields[4]);
  schedule.either_day_will_do_ = !is_unrestricted(fields[2]) && !is_unrestricted(fields[4]);
  return schedule;
}

bool CronSchedule::matches(local_days day) const {
  const std::chrono::year_month_day date(day);
  const bool by_date = days_[static_cast<unsigned>(date.day())];
  const bool by_weekday = weekdays_[std::chrono::weekday(day).c_encoding()];
  return months_[static_cast<unsigned>(date.month())] &&
         (either_day_will_do_ ? by_date || by_weekday : by_date && by_weekday);
}

std::vector<Time> CronSchedule::ticks_on(local_days day, const TimeZone& zone) const {
  std::vector<Time> ticks;
  if (!matches(day)) return ticks;
  const bool is_hourly = hours_.count() == kHoursPerDay;
  for (size_t minute = 0; minute < kHoursPerDay * kMinutesPerHour; ++minute) {
    if (!hours_[minute / kMinutesPerHour] || !minutes_[minute % kMinutesPerHour]) continue;
    const TimeZone::Moments moments = zone.moments_of(day + std::chrono::minutes(minute));
    if (!is_hourly || !moments.is_skipped) ticks.push_back(moments.first);
    if (is_hourly && moments.second) ticks.push_back(*moments.second);
  }
  return ticks;
}

// Where clocks change at midnight the ticks of two days interleave, so both searches look one day further.

std::optional<Time> CronSchedule::first_after(Time time, const TimeZone& zone) const {
  if (period_) return time + *period_;
  std::optional<Time> first;
  const local_days start = day_of(time, zone) - days(1);
  for (local_days day = start; day <= (first ? day_of(*first, zone) + days(1) : start + kLongestGap);
       day += days(1)) {
    for (const Time tick : ticks_on(day, zone)) {
      if (tick > time) keep_earlier(first, tick);
    }
  }
  return first;
}

std::optional<Time> CronSchedule::last_after(Time time, Time limit, const TimeZone& zone) const {
  if (period_)
    return limit < time + *period_ ? std::nullopt : std::optional(limit - ((limit - time) % *period_));
  std::optional<Time> last;
  for (local_days day = day_of(limit, zone) + days(1); day >= day_of(last.value_or(time), zone) - days(1);
       day -= days(1)) {
    for (const Time tick : ticks_on(day, zone)) {
      if (tick > last.value_or(time) && tick <= limit) last = tick;
    }
  }
  return last;
}

}  // namespace helio
