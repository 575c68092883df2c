#include "base/time.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include <fmt/core.h>

#include "base/text.h"

namespace helio {
namespace {

namespace chrono = std::chrono;

std::string format_to_second(Time time) {
  const auto day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

/// In `shape`, a 0 stands for any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](unsigned char actual, char wanted) {
    return wanted == '0' ? std::isdigit(actual) != 0 : actual == static_cast<unsigned char>(wanted);
  });
}

int number_at(std::string_view text, size_t start, size_t length) {
  return static_cast<int>(parse_integer(text.substr(start, length)).value_or(0));
}

std::optional<Duration> parse_offset(std::string_view text) {
  if (text == "Z") return 0ms;
  if (!has_shape(text, "+00:00") && !has_shape(text, "-00:00")) return std::nullopt;
  const Duration offset = chrono::hours(number_at(text, 1, 2)) + chrono::minutes(number_at(text, 4, 2));
  return text[0] == '-' ? -offset : offset;
}

}  // namespace

std::string format_time(Time time) { return format_to_second(time) + "Z"; }

std::string format_micro_time(Time time) {
  return fmt::format("{}.{:03}000Z", format_to_second(time),
                     (time - chrono::floor<chrono::seconds>(time)).count());
}

std::optional<Time> parse_time(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  if (!has_shape(text.substr(0, kShape.size()), kShape)) return std::nullopt;
  const auto date = chrono::year(number_at(text, 0, 4)) / number_at(text, 5, 2) / number_at(text, 8, 2);
  if (!date.ok()) return std::nullopt;
  Time time = chrono::sys_days(date) + chrono::hours(number_at(text, 11, 2)) +
              chrono::minutes(number_at(text, 14, 2)) + chrono::seconds(number_at(text, 17, 2));
  text.remove_prefix(kShape.size());
  if (text.starts_with('.')) {
    const size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
    time += Duration(number_at(std::string(text.substr(1, end - 1)) + "00", 0, 3));
    text.remove_prefix(end);
  }
  const auto offset = parse_offset(text);
  return offset ? std::optional(time - *offset) : std::nullopt;
}

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr std::string_view kNumberCharacters = "0123456789.";
  constexpr Duration kLongest = std::chrono::years(100);
  static const std::map<std::string_view, Duration> units = {{"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}};
  const std::string with_unit = std::string(text) + (parse_integer(text) ? "s" : "");
  std::string_view rest = with_unit;
  double milliseconds = 0;
  do {
    const std::string_view number = rest.substr(0, rest.find_first_not_of(kNumberCharacters));
    rest.remove_prefix(number.size());
    const auto unit = units.find(rest.substr(0, rest.find_first_of(kNumberCharacters)));
    const std::optional<double> count = parse_real(number);
    if (!count || unit == units.end()) return std::nullopt;
    rest.remove_prefix(unit->first.size());
    milliseconds += *count * static_cast<double>(unit->second.count());
  } while (!rest.empty());
  if (milliseconds > static_cast<double>(kLongest.count())) return std::nullopt;
  return Duration(static_cast<int64_t>(milliseconds));
}

std::string format_duration(Duration duration) {
  std::string text;
  if (duration >= 1h) text += fmt::format("{}h", duration / 1h);
  if (duration % 1h >= 1min) text += fmt::format("{}m", duration % 1h / 1min);
  if (duration % 1min >= 1s || text.empty()) text += fmt::format("{}s", duration % 1min / 1s);
  return text;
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
  return chrono::duration_cast<Duration>(duration * factor);
}

}  // namespace helio
