#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace helio {

/// What a wall clock shows.
using LocalTime = std::chrono::local_seconds;

/// A zone of the IANA database, whose rules are the system's.
class TimeZone {
 public:
  /// When wall clocks show one local time: twice if they were put back over it, never if put forward.
  struct Moments {
    Time first;  ///< If they skipped it, the moment at which they did.
    std::optional<Time> second = {};
    bool is_skipped = false;
  };

  /// By a name such as `Europe/Oslo`.
  static std::optional<TimeZone> find(std::string_view name);

  [[nodiscard]] LocalTime local(Time time) const;
  [[nodiscard]] Moments moments_of(LocalTime local) const;

 private:
  struct Rules;

  explicit TimeZone(const Rules& rules);

  std::shared_ptr<const Rules> rules_;
};

}  // namespace helio
