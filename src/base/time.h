#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace helio {

using Duration = std::chrono::milliseconds;
/// Wall-clock time, for what is stored in objects.
using Time = std::chrono::time_point<std::chrono::system_clock, Duration>;
/// Monotonic time, for timers.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

using namespace std::chrono_literals;

/// RFC 3339 in UTC, to the second: `2024-05-01T12:00:00Z`.
std::string format_time(Time time);
/// With the six decimals that Leases and Events need.
std::string format_micro_time(Time time);
/// RFC 3339 with any offset and fraction.
std::optional<Time> parse_time(std::string_view text);
/// As in HTTP's Date header: `Wed, 01 May 2024 12:00:00 GMT`.
std::optional<Time> parse_http_date(std::string_view text);

/// Plain seconds, or as Go writes it: `90s`, `1.5h`, `1h30m`. Never negative, and at most a century.
std::optional<Duration> parse_duration(std::string_view text);
/// To the second: `1h30m`, `45s`.
std::string format_duration(Duration duration);

/// As kubectl shows an age: `45s`, `5m30s`, `3h`, `2d4h`.
std::string format_age(Duration age);

/// `duration` times `factor`.
Duration scale(Duration duration, double factor);

/// Lowers `earliest` to `candidate`, or sets it.
template <class Point>
void keep_earlier(std::optional<Point>& earliest, Point candidate) {
  if (!earliest || candidate < *earliest) earliest = candidate;
}

}  // namespace helio
