#include "kube/event_series.h"

#include <algorithm>

#include <fmt/core.h>

namespace helio::kube {
namespace {

constexpr size_t kMaxRemembered = 4096;
constexpr size_t kMaxNoteBytes = 1024;
constexpr size_t kMaxInstanceBytes = 128;
constexpr Duration kIdleAfter = 6min;
constexpr Duration kRefreshAfter = 30min;
constexpr Duration kBudgetIsWholeAfter = 25 * 300s;

template <class Entries>
void drop_stalest_if_full(Entries& entries) {
  if (entries.size() <= kMaxRemembered) return;
  entries.erase(
      std::ranges::min_element(entries, {}, [](const auto& entry) { return entry.second.seen_at; }));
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

}  // namespace helio::kube
