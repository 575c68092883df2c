#include "base/formats/yaml_scalar.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace helio {
namespace {

std::optional<Json> as_integer(std::string_view digits, bool negative) {
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char marker = to_lower(digits.substr(1, 1))[0];
    base = 8;
    if (marker == 'x') base = 16;
    if (marker == 'b') base = 2;
    digits.remove_prefix(marker == 'x' || marker == 'b' || marker == 'o' ? 2 : 1);
  }
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  constexpr auto kMax = static_cast<uint64_t>(std::numeric_limits<int64_t>::max());
  if (magnitude <= kMax + (negative ? 1 : 0))
    return Json(static_cast<int64_t>(negative ? -magnitude : magnitude));
  return negative ? std::nullopt : std::optional(Json(magnitude));
}

std::optional<Json> as_real(std::string_view digits, bool negative) {
  if (digits.find_first_of("0123456789.") != 0) return std::nullopt;
  const auto magnitude = parse_real(digits);
  if (!magnitude) return std::nullopt;
  const double real = negative ? -*magnitude : *magnitude;
  constexpr double kLargestExactInteger = 9e15;
  if (real == std::trunc(real) && *magnitude < kLargestExactInteger) return Json(static_cast<int64_t>(real));
  return Json(real);
}

std::optional<Json> as_number(std::string_view text) {
  if (text.find_first_of("0123456789+-.") != 0) return std::nullopt;
  const std::string compact = replace_all(text, "_", "");
  std::string_view digits = compact;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  if (is_one_of(digits, {".inf", ".Inf", ".INF"})) return Json(std::numeric_limits<double>::infinity());
  if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return Json(std::numeric_limits<double>::quiet_NaN());
  auto integer = as_integer(digits, negative);
  return integer ? integer : as_real(digits, negative);
}

}  // namespace

Json resolve_plain_scalar(std::string_view text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return nullptr;
  if (is_one_of(text, {"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"})) return true;
  if (is_one_of(text, {"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"}))
    return false;
  return as_number(text).value_or(Json(text));
}

bool is_text_to_pyyaml(std::string_view text, const Json& value) {
  if (value.is_bool()) return text.size() == 1;
  if (!value.is_number() || contains(text, "0x")) return false;
  const bool has_point = contains(text, ".");
  // PyYAML accepts an exponent only if it has a sign and follows a decimal point.
  if (const size_t at = text.find_first_of("eE"); at != std::string_view::npos)
    return !has_point || text.find_first_of("+-", at) == std::string_view::npos;
  return !has_point && text.starts_with('0') && text.find_first_of("89oOXB") != std::string_view::npos;
}

}  // namespace helio
