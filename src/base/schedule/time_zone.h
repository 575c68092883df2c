#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace helio {

/// A wall-clock time, without a time zone.
using LocalTime = std::chrono::local_seconds;

/// An IANA time zone, with rules from the system's time zone database.
class TimeZone {
 public:
  /// The instants at which a local time occurs: two if clocks were set back over it, none if they skipped it.
  struct Moments {
    Time first;  ///< If the local time was skipped, the instant of the clock change.
    std::optional<Time> second = {};
    bool is_skipped = false;
  };

  /// Looks up a zone by name, such as `Europe/Oslo`.
  static std::optional<TimeZone> find(std::string_view name);

  [[nodiscard]] LocalTime local(Time time) const;
  [[nodiscard]] Moments moments_of(LocalTime local) const;

 private:
  struct Rules;

  explicit TimeZone(const Rules& rules);

  std::shared_ptr<const Rules> rules_;
};

}  // namespace helio
