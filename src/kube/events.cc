#include "kube/events.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "base/kubernetes/refusal_cause.h"
#include "os/log.h"
#include "os/system.h"

namespace helio::kube {
namespace {

constexpr size_t kMaxRemembered = 4096;
constexpr size_t kMaxNoteBytes = 1024;
constexpr size_t kMaxInstanceBytes = 128;
constexpr Duration kIdleAfter = 6min;
constexpr Duration kRefreshAfter = 30min;
constexpr Duration kBudgetIsWholeAfter = 25 * 300s;

/// Finding the stalest takes a look at all, so an eighth of them go at once.
template <class Entries>
void drop_stalest_if_full(Entries& entries) {
  if (entries.size() <= kMaxRemembered) return;
  std::vector<typename Entries::iterator> all;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) all.push_back(entry);
  const auto first_kept = all.begin() + (kMaxRemembered / 8);
  std::ranges::nth_element(all, first_kept, {}, [](const auto& entry) { return entry->second.seen_at; });
  for (const auto& entry : std::span(all.begin(), first_kept)) entries.erase(entry);
}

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

Json EventSeries::Series::flush(Instant now) {
  written_count = count;
  written_at = now;
  Json update = parse_json(event);
  value_at(update, {"series"}) =
      JsonObject{{"count", count}, {"lastObservedTime", format_micro_time(last_seen)}};
  return update;
}

Json EventSeries::new_event(const Occurrence& occurrence, Time wall_now) {
  const ObjectRef& ref = occurrence.regarding;
  const std::string name = fmt::format("{}.{:x}{:04x}", ref.name.substr(0, ref.name.find('.')).substr(0, 200),
                                       wall_now.time_since_epoch().count(), events_made_++ & 0xFFFFU);
  return JsonObject{{"apiVersion", "events.k8s.io/v1"},
                    {"kind", "Event"},
                    {"metadata", JsonObject{{"namespace", ref.ns}, {"name", name}}},
                    {"eventTime", format_micro_time(wall_now)},
                    {"type", occurrence.is_warning ? "Warning" : "Normal"},
                    {"action", "Reconcile"},
                    {"reason", occurrence.reason},
                    {"note", abbreviate(occurrence.note, kMaxNoteBytes)},
                    {"reportingController", occurrence.reporter},
                    {"reportingInstance", abbreviate(instance_, kMaxInstanceBytes)},
                    {"regarding", JsonObject{{"apiVersion", ref.api_version},
                                             {"kind", ref.kind},
                                             {"namespace", ref.ns},
                                             {"name", ref.name},
                                             {"uid", ref.uid}}}};
}

std::optional<Json> EventSeries::record(const Occurrence& occurrence, Instant now, Time wall_now) {
  const std::string source =
      fmt::format("{}/{}/{}", occurrence.reporter, occurrence.regarding.uid, occurrence.is_warning);
  const std::string key = fmt::format("{}/{}/{}", source, occurrence.generation, occurrence.reason);
  if (const auto known = series_.find(key); known != series_.end()) {
    Series& series = known->second;
    series.last_seen = wall_now;
    series.seen_at = now;
    return ++series.count == 2 ? std::optional(series.flush(now)) : std::nullopt;
  }

  Budget& budget = budgets_[source];
  budget.seen_at = now;
  const bool allowed = budget.bucket.try_take(now);
  drop_stalest_if_full(budgets_);
  if (!allowed) return std::nullopt;
  Json event = new_event(occurrence, wall_now);
  series_[key] = {.event = to_json_text(event), .last_seen = wall_now, .seen_at = now, .written_at = now};
  series_[key].event.shrink_to_fit();
  drop_stalest_if_full(series_);
  return event;
}

std::vector<Json> EventSeries::sweep(Instant now) {
  std::vector<Json> updates;
  for (auto entry = series_.begin(); entry != series_.end();) {
    Series& series = entry->second;
    const bool idle = now - series.seen_at >= kIdleAfter;
    if (series.count != series.written_count && (idle || now - series.written_at >= kRefreshAfter)) {
      updates.push_back(series.flush(now));
    }
    entry = idle ? series_.erase(entry) : std::next(entry);
  }
  std::erase_if(budgets_, [&](const auto& one) { return now - one.second.seen_at >= kBudgetIsWholeAfter; });
  return updates;
}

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
  co_await api_.create_for_metadata(event);
}

}  // namespace helio::kube
