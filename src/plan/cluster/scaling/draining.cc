#include "plan/cluster/scaling/draining.h"

#include <fmt/core.h>

#include "model/annotations.h"

namespace helio::plan {
namespace {

/// Returns null if Ray has no live node in the Pod.
const NodesReport::Node* node_in(const NodesReport& report, const PodView& pod) {
  auto node = report.nodes.find(pod.name);
  if (node == report.nodes.end()) node = report.nodes.find(pod.ip);
  return node == report.nodes.end() ? nullptr : &node->second;
}

}  // namespace

Draining::Draining(ClusterPass& pass) : pass_(pass) {
  std::optional<Head> head = reach_head(pass.cluster, pass.pods, pass.inputs.settings);
  if (!head) return;
  query_ = {.head = std::move(*head)};
  for (const PodView* pod : pass.pods.workers) {
    if (pod->drain_until && !pod->deleting) query_->draining.push_back(pod->name);
  }
}

const NodesReport* Draining::ask() {
  if (!query_) return &no_head_;
  if (!pass_.plan.questions.nodes) {
    pass_.plan.questions.nodes = query_;
    answer_ = answer_to(*query_, pass_.inputs.answers.nodes);
    if (answer_ != nullptr && !answer_->is_stale) drain_marked_nodes(*answer_);
  }
  return answer_;
}

void Draining::drain_marked_nodes(const NodesReport& report) {
  DrainNodes drain{report.query, {}};
  for (const PodView* pod : pass_.pods.workers) {
    const NodesReport::Node* node = pod->drain_until && !pod->deleting ? node_in(report, *pod) : nullptr;
    if (node != nullptr && !node->is_draining) drain.deadlines[node->id] = pod->drain_until.value_or(Time());
  }
  if (!drain.deadlines.empty()) pass_.send(std::move(drain), &report, 1s);
}

std::optional<bool> Draining::is_busy(const PodView& pod) {
  const NodesReport* report = ask();
  if (report == nullptr) return std::nullopt;
  const NodesReport::Node* node = node_in(*report, pod);
  return node != nullptr && node->is_busy;
}

void Draining::retire(const PodView& pod, const std::string& why) {
  const Duration timeout = pass_.options.drain_timeout;
  if (pod.phase != PodView::Phase::kRunning || !query_ || timeout == 0s) {
    pass_.remove(pod, why);
  } else if (!pod.drain_until) {
    pass_.annotate(pod, {{annotation::kDrainUntil, format_time(pass_.inputs.now + timeout)}}, why);
  } else if (pass_.reached(*pod.drain_until)) {
    pass_.remove(pod, why + ", and did not drain in time");
  } else if (const NodesReport* report = ask(); report != nullptr && !report->is_stale) {
    const NodesReport::Node* node = node_in(*report, pod);
    const std::string& error = node != nullptr && !node->is_draining ? report->write.message : report->error;
    if (!error.empty()) {
      pass_.remove(pod, fmt::format("{}, and cannot be drained: {}", why, error));
    } else if (node == nullptr) {
      // A node that is being drained ends by itself as soon as it is idle.
      pass_.remove(pod, why + ", and has drained");
    }
  }
}

}  // namespace helio::plan
