#include "kube/event_recorder.h"

#include <algorithm>

#include "base/kubernetes/refusal_cause.h"
#include "os/log.h"
#include "os/system.h"

namespace helio::kube {
namespace {

constexpr size_t kMaxQueued = 1000;
constexpr int kMaxTries = 12;
constexpr Duration kRetryDelay = 10s;
constexpr Duration kSweepPeriod = 1min;
constexpr Duration kLongestWait = 30s;
constexpr Duration kLookAgainAfter = 200ms;

/// Takes the error from creating an Event, where a 404 can only mean that the namespace is missing.
bool namespace_is_going_or_gone(const ApiError& refusal) {
  return refusal.is_not_found() || refusal_cause(refusal.what()) == RefusalCause::kNamespaceTerminating;
}

}  // namespace

void EventRecorder::record(const Occurrence& occurrence) {
  if (const auto event = series_.record(occurrence, os::monotonic_now(), os::wall_now())) enqueue(*event);
}

void EventRecorder::enqueue(const Json& event) {
  Waiting added{ObjectRef::of(event).name, to_json_text(event), JsonView(event)["series"].exists(),
                JsonView(event)["type"].text() == "Warning", os::monotonic_now()};
  added.text.shrink_to_fit();
  if (added.is_update && !queue_.empty()) {
    if (const auto unsent = std::ranges::find(queue_.begin() + 1, queue_.end(), added.name, &Waiting::name);
        unsent != queue_.end()) {
      unsent->text = std::move(added.text);
      return;
    }
  }
  if (queue_.size() >= kMaxQueued) return;
  queue_.push_back(std::move(added));
  changed_.notify();
}

bool EventRecorder::can_wait() const {
  return is_busy_() && queue_.size() < kMaxQueued * 3 / 4 &&
         os::monotonic_now() < queue_.front().since + kLongestWait &&
         std::ranges::none_of(queue_, &Waiting::is_warning);
}

Task<> EventRecorder::run() {
  Instant next_sweep = os::monotonic_now() + kSweepPeriod;
  while (true) {
    if (const Instant now = os::monotonic_now(); now >= next_sweep) {
      for (const Json& update : series_.sweep(now)) enqueue(update);
      next_sweep = now + kSweepPeriod;
    }
    if (queue_.empty()) {
      co_await changed_.wait(next_sweep);
      continue;
    }
    if (can_wait()) {
      co_await os::sleep_for(kLookAgainAfter);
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

Task<> EventRecorder::deliver(const Waiting& waiting) {
  const Json event = parse_transient_json(waiting.text);
  for (int tries = 1;; ++tries) {
    try {
      co_await write(event, waiting.is_update);
      co_return;
    } catch (const Error& error) {
      const auto* refusal = dynamic_cast<const ApiError*>(&error);
      if (refusal != nullptr && namespace_is_going_or_gone(*refusal)) co_return;
      // Only network errors are retried: the API server would reject the Event again.
      if (refusal != nullptr || tries == kMaxTries) {
        log::warn("Dropped an event",
                  {{"reason", JsonView(event)["reason"].text()}, {"error", error.what()}});
        co_return;
      }
    }
    co_await os::sleep_for(scale(kRetryDelay, 1 + (os::random_fraction() / 4)));
  }
}

Task<> EventRecorder::write(const Json& event, bool is_update) {
  if (is_update) {
    Json changes;
    value_at(changes, {"series"}) = JsonView(event)["series"].json();
    try {
      co_await api_.patch(ObjectRef::of(event), changes);
      co_return;
    } catch (const ApiError& error) {
      // If the Event has expired, create it again below.
      if (!error.is_not_found()) throw;
    }
  }
  co_await api_.create(event);
}

}  // namespace helio::kube
