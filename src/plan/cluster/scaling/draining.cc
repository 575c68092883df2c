#include "plan/cluster/scaling/draining.h"

#include <fmt/core.h>

namespace helio::plan {
namespace {

/// Nothing if Ray has no live node in the Pod.
std::optional<bool> state_in(const NodesReport& report, const PodView& pod) {
  auto node = report.is_busy.find(pod.name);
  if (node == report.is_busy.end()) node = report.is_busy.find(pod.ip);
  return node == report.is_busy.end() ? std::nullopt : std::optional(node->second);
}

}  // namespace

Draining::Draining(ClusterPass& pass) : pass_(pass) {
  std::optional<Head> head = reach_head(pass.cluster, pass.pods, pass.inputs.settings);
  if (!head) return;
  query_ = {.head = std::move(*head)};
  for (const PodView* pod : pass.pods.workers) {
    if (pod->drain_until && !pod->deleting) query_->drains.push_back({pod->name, pod->ip, *pod->drain_until});
  }
}

const NodesReport* Draining::ask() {
  if (!query_) return &no_head_;
  if (!pass_.plan.questions.nodes) {
    pass_.plan.questions.nodes = query_;
    answer_ = answer_to(*query_, pass_.inputs.answers.nodes);
  }
  return answer_;
}

std::optional<bool> Draining::is_busy(const PodView& pod) {
  const NodesReport* report = ask();
  if (report == nullptr) return std::nullopt;
  return state_in(*report, pod).value_or(false);
}

void Draining::retire(const PodView& pod, const std::string& why) {
  const Duration timeout = pass_.options.drain_timeout;
  if (pod.phase != PodView::Phase::kRunning || !query_ || timeout == 0s) {
    pass_.remove(pod, why);
  } else if (!pod.drain_until) {
    pass_.annotate(pod, {{kDrainUntil, format_time(pass_.inputs.now + timeout)}}, why);
  } else if (pass_.reached(*pod.drain_until)) {
    pass_.remove(pod, why + ", and did not drain in time");
  } else if (const NodesReport* report = ask(); report != nullptr && !state_in(*report, pod).has_value()) {
    // A node that is being drained ends by itself as soon as it is idle.
    pass_.remove(pod, report->error.empty()
                          ? why + ", and has drained"
                          : fmt::format("{}, and cannot be drained: {}", why, report->error));
  }
}

}  // namespace helio::plan
