#pragma once

#include "history/holdings.h"

namespace helio::recorder {

/// Adds up what a cluster's Pods hold, from the start to the end that their own status gives.
class Meter {
 public:
  void observe(JsonView pod);
  /// For a Pod that is gone. If it showed no end of its own, that is `now`.
  void forget(const std::string& uid, Time now);

  /// Appends what has been held since the last call, or since `holdings` ends. `idle_gpus` is by Pod name.
  void settle(JsonView cluster, const std::map<std::string, double>& idle_gpus, Time now,
              std::vector<history::Holding>& holdings);

 private:
  struct Pod {
    std::string name;
    history::Resources held;
    Time start;
    std::optional<Time> end;
    std::optional<Time> counted_until;
    bool is_running = false;
    bool is_gone = false;
  };

  std::map<std::string, Pod> pods_;  ///< By UID.
  /// What an earlier recorder has counted already.
  std::optional<Time> resumed_at_;
};

}  // namespace helio::recorder
