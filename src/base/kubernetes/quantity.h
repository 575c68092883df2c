#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"

namespace helio {

/// A Kubernetes resource quantity such as `500m` or `4Gi`, exact to a billionth. Magnitudes saturate at
/// the largest 64-bit integer.
class Quantity {
 public:
  static std::optional<Quantity> parse(std::string_view text);
  /// From a JSON string or number.
  static std::optional<Quantity> from(JsonView value);

  [[nodiscard]] bool is_zero() const { return nanos_ == 0; }
  [[nodiscard]] bool is_negative() const { return nanos_ < 0; }
  [[nodiscard]] int64_t rounded_up() const;
  [[nodiscard]] double to_double() const;
  /// The canonical form, as an API server would give it back.
  [[nodiscard]] std::string text() const;

  Quantity& operator+=(const Quantity& other);
  Quantity operator*(int64_t factor) const;
  bool operator==(const Quantity& other) const { return nanos_ == other.nanos_; }
  std::strong_ordering operator<=>(const Quantity& other) const { return nanos_ <=> other.nanos_; }

  __extension__ using Nanos = __int128;

 private:
  enum class Notation : uint8_t { kDecimal, kBinary, kExponent };

  Nanos nanos_ = 0;
  Notation notation_ = Notation::kDecimal;
};

}  // namespace helio
