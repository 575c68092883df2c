#pragma once

#include <string>

#include "base/time.h"

namespace helio::akash {

/// The only currency that the chain takes. A million of it are one US dollar.
inline constexpr const char* kDollarDenomination = "uact";
inline constexpr double kUnitsInADollar = 1e6;
/// At the six seconds a block that Console's API reckons with. Real blocks are slightly slower.
inline constexpr double kBlocksInAnHour = 600;

/// Converts a price in `uact` for each block.
constexpr double dollars_an_hour(double amount) { return amount * kBlocksInAnHour / kUnitsInADollar; }

inline double cost_of(double hourly_dollars, Duration time) {
  return hourly_dollars * std::chrono::duration<double, std::ratio<3600>>(time).count();
}

/// "$2.50", or "$0.0042" for an amount that cents would hide.
std::string format_dollars(double dollars);

}  // namespace helio::akash
