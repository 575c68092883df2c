#include "kube/event_recorder.h"

#include "os/log.h"
#include "os/system.h"

namespace helio::kube {
namespace {

constexpr size_t kMaxQueued = 1000;
constexpr int kMaxTries = 12;
constexpr Duration kRetryDelay = 10s;
constexpr Duration kSweepPeriod = 1min;

}  // namespace

void EventRecorder::record(const Occurrence& occurrence) {
  if (auto event = series_.record(occurrence, os::monotonic_now(), os::wall_now()))
    enqueue(std::move(*event));
}

void EventRecorder::enqueue(Json event) {
  if (queue_.size() >= kMaxQueued) return;
  queue_.push_back(std::move(event));
  changed_.notify();
}

Task<> EventRecorder::run() {
  Instant next_sweep = os::monotonic_now() + kSweepPeriod;
  while (true) {
    if (const Instant now = os::monotonic_now(); now >= next_sweep) {
      for (Json& update : series_.sweep(now)) enqueue(std::move(update));
      next_sweep = now + kSweepPeriod;
    }
    if (queue_.empty()) {
      co_await changed_.wait(next_sweep);
      continue;
    }
    co_await deliver(queue_.front());
    queue_.pop_front();
    changed_.notify();
  }
}

Task<> EventRecorder::drained() {
  while (!queue_.empty()) co_await changed_.wait();
}

Task<> EventRecorder::deliver(const Json& event) {
  for (int tries = 1;; ++tries) {
    try {
      co_await write(event);
      co_return;
    } catch (const Error& error) {
      // Asking again would not change the server's mind.
      if (dynamic_cast<const ApiError*>(&error) != nullptr || tries == kMaxTries) {
        log::warn("Dropped an event",
                  {{"reason", JsonView(event)["reason"].text()}, {"error", error.what()}});
        co_return;
      }
    }
    co_await os::sleep_for(scale(kRetryDelay, 1 + (os::random_fraction() / 4)));
  }
}

Task<> EventRecorder::write(const Json& event) {
  if (const JsonView series = JsonView(event)["series"]; series.exists()) {
    Json changes;
    value_at(changes, {"series"}) = series.json();
    try {
      co_await api_.patch(ObjectRef::of(event), changes);
      co_return;
    } catch (const ApiError& error) {
      // Events expire; the series then starts a new one.
      if (!error.is_not_found()) throw;
    }
  }
  co_await api_.create(event);
}

}  // namespace helio::kube
