#include "recorder/meter.h"

#include "history/pod_amounts.h"
#include "model/annotations.h"
#include "plan/core/trouble.h"

namespace helio::recorder {
namespace {

/// When the last container finished, if the Pod has ended.
std::optional<Time> end_of(JsonView status, Time start) {
  if (!is_one_of(status["phase"].text(), {"Succeeded", "Failed"})) return std::nullopt;
  Time end = start;
  for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
    for (const JsonView container : status[list].items())
      end = std::max(end, plan::time_in(container["state"]["terminated"]["finishedAt"]));
  }
  return end;
}

}  // namespace

void Meter::observe(JsonView pod) {
  const JsonView status = pod["status"];
  const std::optional<Time> start = parse_time(status["startTime"].text());
  if (!start) return;
  Pod& known = pods_[pod["metadata"]["uid"].text()];
  known.name = pod["metadata"]["name"].text();
  known.held = history::resources_held_by(pod);
  known.start = *start;
  known.is_running = status["phase"].text() == "Running";
  if (known.end) return;
  known.end = end_of(status, *start);
  // A Pod that was lost with its node gives no time, and has been held for as long as it was counted.
  if (known.end == start && known.counted_until) known.end = known.counted_until;
}

void Meter::forget(const std::string& uid, Time now) {
  const auto pod = pods_.find(uid);
  if (pod == pods_.end()) return;
  pod->second.is_gone = true;
  if (!pod->second.end) pod->second.end = now;
}

void Meter::settle(JsonView cluster, const std::map<std::string, double>& idle_gpus, Time now,
                   std::vector<history::Holding>& holdings) {
  constexpr size_t kMaxOwnerBytes = 100;
  if (!resumed_at_) resumed_at_ = holdings.empty() ? Time() : holdings.back().to;
  history::Holding next{
      now, now, abbreviate(cluster["metadata"]["annotations"][annotation::kOwner].text(), kMaxOwnerBytes),
      history::workload_of(cluster)};
  for (auto& [uid, pod] : pods_) {
    const Time from = pod.counted_until.value_or(std::max(pod.start, *resumed_at_));
    // An end that is learnt late takes back what was counted beyond it.
    const Time until = std::max(std::min(pod.end.value_or(now), now), std::max(pod.start, *resumed_at_));
    pod.counted_until = until;
    if (until == from) continue;
    const double seconds = std::chrono::duration<double>(until - from).count();
    next.from = std::min(next.from, from);
    for (const auto& [resource, amount] : pod.held) next.seconds[resource] += amount * seconds;
    const auto measured = idle_gpus.find(pod.name);
    const double unmeasured = pod.is_running || pod.end ? 0 : history::gpus_in(pod.held);
    if (const double idle = measured != idle_gpus.end() ? measured->second : unmeasured; idle > 0)
      next.seconds[history::kIdleGpu] += idle * seconds;
  }
  std::erase_if(pods_, [](const auto& one) { return one.second.is_gone; });
  if (!next.seconds.empty()) history::add_holding(holdings, std::move(next));
}

}  // namespace helio::recorder
