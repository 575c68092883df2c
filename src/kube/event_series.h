#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/kubernetes/object_meta.h"
#include "kube/token_bucket.h"

namespace helio::kube {

/// Something that happened to an object.
struct Occurrence {
  ObjectRef regarding;
  int64_t generation = 0;  ///< After an edit, the same reason is news again.
  std::string reporter;
  bool is_warning = false;
  std::string reason;
  std::string note;
};

/// Turns occurrences into few writes of `events.k8s.io` Events. Repeats, whatever their note, become a series
/// that is counted in memory, and each object has a budget of new Events.
class EventSeries {
 public:
  explicit EventSeries(std::string instance) : instance_(std::move(instance)) {}

  /// The Event to write, if any. One with a `series` is an update.
  std::optional<Json> record(const Occurrence& occurrence, Instant now, Time wall_now);
  /// The updates that keep long series alive and close idle ones. Call it every minute or so.
  std::vector<Json> sweep(Instant now);

 private:
  struct Series {
    std::string event;  ///< As text, which is a third of the size.
    int64_t count = 1;
    int64_t written_count = 1;
    Time last_seen;
    Instant seen_at;
    Instant written_at;

    Json flush(Instant now);
  };

  struct Budget {
    TokenBucket bucket{1.0 / 300, 25};
    Instant seen_at;
  };

  [[nodiscard]] Json new_event(const Occurrence& occurrence, Time wall_now);

  std::string instance_;
  std::map<std::string, Series> series_;
  std::map<std::string, Budget> budgets_;
  uint64_t events_made_ = 0;
};

}  // namespace helio::kube
