#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/kubernetes/object_meta.h"
#include "kube/api.h"
#include "kube/token_bucket.h"
#include "os/event_loop.h"

namespace helio::kube {

/// Something that happened to an object.
struct Occurrence {
  ObjectRef regarding;
  int64_t generation = 0;  ///< A new generation starts a new series, even for the same reason.
  std::string reporter;
  bool is_warning = false;
  std::string reason;
  std::string note;
};

/// Aggregates occurrences to limit writes of `events.k8s.io` Events. Repeats are counted in memory as one
/// series even if their notes differ, and new Events are rate-limited per object.
class EventSeries {
 public:
  explicit EventSeries(std::string instance) : instance_(std::move(instance)) {}

  /// Returns the Event to write, if any. If it has a `series` field, it updates an existing Event.
  std::optional<Json> record(const Occurrence& occurrence, Instant now, Time wall_now);
  /// Returns the updates that refresh long-running series and close idle ones. Call it about once a minute.
  std::vector<Json> sweep(Instant now);

 private:
  struct Series {
    std::string event;  ///< Kept as JSON text, which takes a third of the memory.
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

/// Writes Events in the background. Recording never waits: when the queue is full, the Event is dropped.
class EventRecorder {
 public:
  /// While `is_busy` returns true, Normal Events are delayed briefly, so that writes which users are waiting
  /// for reach the API server first.
  EventRecorder(
      Api& api, std::string instance, std::function<bool()> is_busy = [] { return false; })
      : api_(api), series_(std::move(instance)), is_busy_(std::move(is_busy)) {}

  void record(const Occurrence& occurrence);
  /// Writes queued Events until cancelled.
  Task<> run();
  /// Returns when nothing is left to write.
  Task<> drained();

 private:
  struct Waiting {
    std::string name;
    std::string text;
    bool is_update = false;
    bool is_warning = false;
    Instant since;
  };

  [[nodiscard]] bool can_wait() const;
  void enqueue(const Json& event);
  Task<> deliver(const Waiting& waiting);
  Task<> write(const Json& event, bool is_update);

  Api& api_;
  EventSeries series_;
  std::function<bool()> is_busy_;
  std::deque<Waiting> queue_;  ///< The first entry may be in flight.
  os::Notifier changed_;
};

}  // namespace helio::kube
