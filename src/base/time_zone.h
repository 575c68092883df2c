#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace cctz {
class time_zone;  // NOLINT(readability-identifier-naming): cctz's
}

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
  explicit TimeZone(const cctz::time_zone& zone);

  std::shared_ptr<const cctz::time_zone> zone_;
};

}  // namespace helio
