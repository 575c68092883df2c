#include "base/kubernetes/quantity.h"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

namespace helio {
namespace {

using Nanos = Quantity::Nanos;

constexpr int kNanoDigits = 9;
constexpr Nanos kOne = 1'000'000'000;
constexpr Nanos kLargest = kOne * std::numeric_limits<int64_t>::max();
constexpr std::array<std::string_view, 10> kDecimalSuffixes = {"n", "u", "m", "",  "k",
                                                               "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 7> kBinarySuffixes = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

Nanos saturating_product(Nanos a, Nanos b) {
  Nanos product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return (a < 0) == (b < 0) ? kLargest : -kLargest;
  return std::clamp(product, -kLargest, kLargest);
}

/// digits × 10^exponent, rounded up as Kubernetes does, so that a request never becomes zero.
Nanos scaled(Nanos digits, int64_t exponent) {
  for (; exponent > 0 && digits != 0 && digits < kLargest; --exponent) digits *= 10;
  for (; exponent < 0 && digits > 1; ++exponent) digits = (digits + 9) / 10;
  return std::min(digits, kLargest);
}

struct Mantissa {
  Nanos digits = 0;
  int64_t exponent = 0;
};

std::optional<Mantissa> parse_mantissa(std::string_view text) {
  if (std::ranges::count(text, '.') > 1 || text.find_first_not_of('.') == std::string_view::npos) {
    return std::nullopt;
  }
  Mantissa mantissa;
  bool in_fraction = false;
  for (const char c : text) {
    if (c == '.') {
      in_fraction = true;
    } else if (mantissa.digits < kLargest) {
      mantissa.digits = (mantissa.digits * 10) + (c - '0');
      if (in_fraction) --mantissa.exponent;
    } else if (!in_fraction) {
      ++mantissa.exponent;
    }
  }
  return mantissa;
}

std::optional<int64_t> parse_exponent(std::string_view suffix) {
  constexpr int64_t kBeyondAnyRange = 1000;
  if (!suffix.starts_with('e') && !suffix.starts_with('E')) return std::nullopt;
  const auto exponent = parse_integer(suffix.substr(suffix.substr(1).starts_with('+') ? 2 : 1));
  if (!exponent) return std::nullopt;
  return std::clamp(*exponent, -kBeyondAnyRange, kBeyondAnyRange);
}

}  // namespace

std::optional<Quantity> Quantity::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const size_t suffix_at = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string_view suffix = text.substr(suffix_at);
  auto mantissa = parse_mantissa(text.substr(0, suffix_at));
  if (!mantissa) return std::nullopt;

  Quantity quantity;
  if (const auto* decimal = std::ranges::find(kDecimalSuffixes, suffix); decimal != kDecimalSuffixes.end()) {
    mantissa->exponent += (3 * (decimal - kDecimalSuffixes.begin())) - kNanoDigits;
  } else if (const auto* binary = std::ranges::find(kBinarySuffixes, suffix);
             binary != kBinarySuffixes.end()) {
    quantity.notation_ = Notation::kBinary;
    for (const auto* step = kBinarySuffixes.begin(); step != binary; ++step) {
      for (mantissa->digits *= 1024; mantissa->digits > kLargest; ++mantissa->exponent)
        mantissa->digits /= 10;
    }
  } else if (const auto exponent = parse_exponent(suffix)) {
    quantity.notation_ = Notation::kExponent;
    mantissa->exponent += *exponent;
  } else {
    return std::nullopt;
  }
  quantity.nanos_ = scaled(mantissa->digits, mantissa->exponent + kNanoDigits) * (negative ? -1 : 1);
  return quantity;
}

std::optional<Quantity> Quantity::from(JsonView value) {
  return parse(value.json().is_number() ? to_json_text(value.json()) : value.text());
}

int64_t Quantity::rounded_up() const {
  return static_cast<int64_t>((nanos_ + (nanos_ < 0 ? 1 - kOne : kOne - 1)) / kOne);
}

double Quantity::to_double() const { return static_cast<double>(nanos_) / static_cast<double>(kOne); }

std::string Quantity::text() const {
  if (nanos_ == 0) return "0";
  constexpr Nanos kKibi = 1024;
  const bool binary =
      notation_ == Notation::kBinary && nanos_ % kOne == 0 && std::max(nanos_, -nanos_) >= kKibi * kOne;
  const Nanos step = binary ? kKibi : 1000;
  const size_t last = (binary ? kBinarySuffixes.size() : kDecimalSuffixes.size()) - 1;
  Nanos number = binary ? nanos_ / kOne : nanos_;
  size_t steps = 0;
  for (; steps < last && number % step == 0; ++steps) number /= step;

  if (binary) return fmt::format("{}{}", number, kBinarySuffixes.at(steps));
  const int exponent = (3 * static_cast<int>(steps)) - kNanoDigits;
  if (notation_ == Notation::kExponent && exponent != 0) return fmt::format("{}e{}", number, exponent);
  return fmt::format("{}{}", number, kDecimalSuffixes.at(steps));
}

Quantity& Quantity::operator+=(const Quantity& other) {
  if (is_zero()) notation_ = other.notation_;
  nanos_ = std::clamp(nanos_ + other.nanos_, -kLargest, kLargest);
  return *this;
}

Quantity Quantity::operator*(int64_t factor) const {
  Quantity product = *this;
  product.nanos_ = saturating_product(nanos_, factor);
  return product;
}

}  // namespace helio
