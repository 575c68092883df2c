#pragma once

#include <deque>
#include <functional>

#include "kube/api.h"
#include "kube/event_series.h"
#include "os/event_loop.h"

namespace helio::kube {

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
