#include "base/time.h"

#include <absl/time/time.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.h"

namespace helio {
namespace {

std::string format_in_utc(const char* format, Time time) {
  const absl::Time moment = absl::FromUnixMillis(time.time_since_epoch().count());
  return absl::FormatTime(format, moment, absl::UTCTimeZone());
}

}  // namespace

std::string format_time(Time time) { return format_in_utc("%E4Y-%m-%dT%H:%M:%SZ", time); }

std::string format_micro_time(Time time) { return format_in_utc("%E4Y-%m-%dT%H:%M:%E6SZ", time); }

std::optional<Time> parse_time(std::string_view text) {
  // Abseil alone would also take "infinite-future", spaces, years of any length and offsets such as "+01".
  const bool has_shape = text.size() >= 20 && text.find_first_not_of("0123456789") == 4 && text[10] == 'T' &&
                         text[16] == ':' && (text.back() == 'Z' || text[text.size() - 3] == ':');
  absl::Time moment;
  if (!has_shape || !absl::ParseTime(absl::RFC3339_full, std::string(text), &moment, nullptr))
    return std::nullopt;
  return Time(Duration(absl::ToUnixMillis(moment)));
}

std::optional<Time> parse_http_date(std::string_view text) {
  absl::Time moment;
  if (!text.ends_with("GMT") ||
      !absl::ParseTime("%a, %d %b %E4Y %H:%M:%S GMT", std::string(text), &moment, nullptr))
    return std::nullopt;
  return Time(Duration(absl::ToUnixMillis(moment)));
}

std::optional<Duration> parse_duration(std::string_view text) {
  // Abseil alone would also take a sign, "inf", and units below a millisecond.
  if (text.find_first_not_of("0123456789.hms") != std::string_view::npos) return std::nullopt;
  absl::Duration duration;
  if (!absl::ParseDuration(std::string(text) + (parse_integer(text) ? "s" : ""), &duration))
    return std::nullopt;
  const Duration parsed = absl::ToChronoMilliseconds(duration);
  return parsed <= std::chrono::years(100) ? std::optional(parsed) : std::nullopt;
}

std::string format_duration(Duration duration) {
  return duration / 1s == 0 ? "0s" : absl::FormatDuration(absl::Seconds(duration / 1s));
}

std::string format_age(Duration age) {
  struct Unit {
    Duration length;
    char letter;
    int64_t with_remainder_below;
    int64_t used_below;
  };
  constexpr std::array<Unit, 5> kUnits = {{{1s, 's', 0, 120},
                                           {1min, 'm', 10, 180},
                                           {1h, 'h', 8, 48},
                                           {24h, 'd', 8, 730},
                                           {365 * 24h, 'y', 8, INT64_MAX}}};
  const auto* unit =
      std::ranges::find_if(kUnits, [&](const Unit& one) { return age / one.length < one.used_below; });
  const int64_t count = std::max<int64_t>(0, age / unit->length);
  const int64_t remainder =
      count < unit->with_remainder_below ? (age % unit->length) / std::prev(unit)->length : 0;
  return fmt::format("{}{}", count, unit->letter) +
         (remainder > 0 ? fmt::format("{}{}", remainder, std::prev(unit)->letter) : "");
}

Duration scale(Duration duration, double factor) {
  return std::chrono::duration_cast<Duration>(duration * factor);
}

}  // namespace helio
