#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/time.h"

namespace helio::kube {

/// The state machine of a watcher: what to request next, from which resource version, and how soon.
class WatchProgress {
 public:
  enum class Step : uint8_t {
    kStreamedList,  ///< A watch that starts with every object. Falls back to kList if the server cannot.
    kList,
    kWatch,
  };

  enum class Ending : uint8_t {
    kClosed,              ///< The request ended normally.
    kUnreachable,         ///< No reply, a broken reply, or a 429.
    kVersionUnavailable,  ///< Our resource version is too old or too new.
    kRefused,             ///< Any other error from the server.
    kTimedOut,            ///< Nothing arrived before our own deadline.
  };

  explicit WatchProgress(bool try_streamed_list) : streaming_(try_streamed_list) {}

  [[nodiscard]] Step step() const;
  /// The resource version for the next request. Empty at first, so that a new leader starts from current
  /// state. Afterwards the last one seen, so that the cache never moves backwards.
  [[nodiscard]] const std::string& resource_version() const { return resource_version_; }

  void begin(Instant now);
  void listed(std::string resource_version);
  /// Records the resource version of an event or a bookmark.
  void saw(std::string resource_version);
  /// Returns how long to wait before the next request. `jitter` is in [0, 1).
  Duration end(Ending ending, Instant now, double jitter);

 private:
  Duration back_off(Instant now, double jitter);

  bool streaming_;
  bool has_list_ = false;
  std::string resource_version_;
  Instant began_at_;
  bool progressed_ = false;
  int failures_ = 0;
  std::optional<Instant> failed_at_;
};

}  // namespace helio::kube
