#pragma once

#include <deque>

#include "kube/api.h"
#include "kube/event_series.h"
#include "os/event_loop.h"

namespace helio::kube {

/// Writes Events in the background. Recording never waits: when the queue is full, the Event is dropped.
class EventRecorder {
 public:
  EventRecorder(Api& api, std::string instance) : api_(api), series_(std::move(instance)) {}

  void record(const Occurrence& occurrence);
  /// Until cancelled.
  Task<> run();
  /// Returns when nothing is left to write.
  Task<> drained();

 private:
  void enqueue(Json event);
  Task<> deliver(const Json& event);
  Task<> write(const Json& event);

  Api& api_;
  EventSeries series_;
  std::deque<Json> queue_;
  os::Notifier changed_;
};

}  // namespace helio::kube
