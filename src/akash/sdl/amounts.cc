#include "akash/sdl/amounts.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"

namespace helio::akash {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Multiplies `number` by `factor`, capped far above every Akash limit so that sums cannot overflow.
std::optional<int64_t> scaled(std::string_view number, double factor) {
  constexpr double kLargest = 1e17;
  const double value = parse_real(number).value_or(-1);
  return value >= 0 ? std::optional(static_cast<int64_t>(std::min(value * factor, kLargest))) : std::nullopt;
}

double factor_of(size_t prefix, bool is_binary) { return std::pow(is_binary ? 1024 : 1000, prefix + 1); }

}  // namespace

std::optional<int64_t> bytes_for_go(std::string_view size) {
  const bool is_binary = size.ends_with('i');
  const size_t length = is_binary ? 2 : 1;
  const size_t prefix =
      size.size() < length
          ? std::string_view::npos
          : std::string_view(is_binary ? "KMGTPE" : "kMGTPE").find(size[size.size() - length]);
  if (prefix == std::string_view::npos) return scaled(size, 1);
  return scaled(size.substr(0, size.size() - length), factor_of(prefix, is_binary));
}

std::optional<int64_t> bytes_for_typescript(std::string_view size) {
  const std::string_view number = size.substr(0, size.find_first_not_of("0123456789."));
  const std::string unit = to_lower(size.substr(number.size()));
  if (number.empty() || unit.empty() ||
      !std::ranges::all_of(unit, [](char c) { return c >= 'a' && c <= 'z'; }))
    return std::nullopt;
  const size_t prefix = std::string_view("kmgtpe").find(unit.front());
  return scaled(number, prefix == std::string_view::npos ? 1 : factor_of(prefix, unit.substr(1) == "i"))
      .value_or(0);
}

std::optional<int64_t> millicpus_for_go(std::string_view units) {
  if (!units.ends_with('m')) return scaled(units, 1000);
  units.remove_suffix(1);
  return units.find_first_not_of(kDigits) == std::string_view::npos ? scaled(units, 1) : std::nullopt;
}

bool is_decimal(std::string_view text) {
  const auto is_whole = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of(kDigits) == std::string_view::npos;
  };
  const size_t point = text.find('.');
  return is_whole(text.substr(0, point)) &&
         (point == std::string_view::npos || is_whole(text.substr(point + 1)));
}

std::string size_text(int64_t bytes) {
  using Unit = std::pair<int64_t, const char*>;
  for (const auto& [factor, suffix] : {Unit{kGiB << 10U, "Ti"}, Unit{kGiB, "Gi"}, Unit{1'000'000'000, "G"},
                                       Unit{kMiB, "Mi"}, Unit{1'000'000, "M"}, Unit{1000, "k"}}) {
    if (bytes % factor == 0) return fmt::format("{}{}", bytes / factor, suffix);
  }
  return bytes % 1024 == 0 ? fmt::format("{}Ki", bytes / 1024) : size_text(((bytes / 1024) + 1) * 1024);
}

std::string cpu_text(int64_t millicpus) {
  return millicpus % 1000 == 0 ? std::to_string(millicpus / 1000) : fmt::format("{}m", millicpus);
}

}  // namespace helio::akash
