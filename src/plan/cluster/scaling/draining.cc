#include "plan/cluster/scaling/draining.h"

#include <fmt/format.h>

#include "model/annotations.h"
#include "render/labels.h"

namespace helio::plan {
namespace {

/// When the worker ends at the latest, if it is being drained or is terminating.
std::optional<Time> deadline_of(const PodView& pod) {
  if (pod.phase != PodView::Phase::kRunning) return std::nullopt;
  return pod.deleting ? pod.gone_by : pod.drain_until;
}

/// Why Ray is not draining the node, if that has gone wrong.
const std::string& drain_error(const NodesReport& report, const NodesReport::Node* node) {
  return node != nullptr && !node->is_draining ? report.write.message : report.error;
}

}  // namespace

const NodesReport::Node* node_in(const NodesReport& report, const PodView& pod) {
  auto node = report.nodes.find(pod.name);
  if (node == report.nodes.end()) node = report.nodes.find(pod.ip);
  return node == report.nodes.end() ? nullptr : &node->second;
}

Draining::Draining(ClusterPass& pass) : pass_(pass) {
  std::optional<Head> head = reach_head(pass.cluster, pass.pods, pass.inputs.settings);
  if (!head) return;
  query_ = {.head = std::move(*head)};
  for (const PodView* pod : pass.pods.workers) {
    if (const std::optional<Time> deadline = deadline_of(*pod)) query_->draining[pod->name] = *deadline;
  }
}

const NodesReport* Draining::ask() {
  if (!query_) return &no_head_;
  if (!pass_.plan.questions.nodes) {
    pass_.plan.questions.nodes = query_;
    answer_ = answer_to(*query_, pass_.inputs.answers.nodes);
    if (answer_ != nullptr && !answer_->is_stale) drain_nodes(*answer_);
  }
  return answer_;
}

const NodesReport* Draining::glance() {
  if (query_ && !pass_.plan.questions.nodes) query_->is_urgent = false;
  return ask();
}

void Draining::drain_nodes(const NodesReport& report) {
  DrainNodes drain{report.query, {}};
  for (const PodView* pod : pass_.pods.workers) {
    const std::optional<Time> deadline = deadline_of(*pod);
    const NodesReport::Node* node = deadline ? node_in(report, *pod) : nullptr;
    // An eviction changes the deadline of a node that is draining already.
    const bool has_new_deadline =
        pod->is_evicted && pod->drain_until && report.write.result != WriteOutcome::Result::kAccepted;
    if (deadline && node != nullptr && (!node->is_draining || has_new_deadline))
      drain.deadlines[node->id] = *deadline;
  }
  if (!drain.deadlines.empty()) pass_.send(std::move(drain), &report, 1s);
}

std::optional<bool> Draining::is_busy(const PodView& pod) {
  const NodesReport* report = ask();
  if (report == nullptr) return std::nullopt;
  const NodesReport::Node* node = node_in(*report, pod);
  return node != nullptr && node->is_busy;
}

void Draining::retire(const PodView& pod, const std::string& why, StringMap marks,
                      std::optional<Duration> time_left) {
  const Duration timeout = std::min(pass_.options.drain_timeout, time_left.value_or(Duration::max()));
  if (pod.deleting) return;
  if (pod.phase != PodView::Phase::kRunning || !query_ || timeout == 0s) {
    pass_.remove(pod, why);
  } else if (!pod.drain_until || !marks.empty()) {
    marks[annotation::kDrainUntil] =
        format_time(std::min(pass_.inputs.now + timeout, pod.drain_until.value_or(Time::max())));
    pass_.annotate(pod, marks, why);
  } else if (pass_.reached(*pod.drain_until)) {
    pass_.remove(pod, why + ", and did not drain in time");
  } else if (const NodesReport* report = ask(); report != nullptr && !report->is_stale) {
    const NodesReport::Node* node = node_in(*report, pod);
    if (const std::string& error = drain_error(*report, node); !error.empty()) {
      // After a notice its replacement is not waiting, so its work may as well use the time that is left.
      if (!pod.notice) pass_.remove(pod, fmt::format("{}, and cannot be drained: {}", why, error));
    } else if (node == nullptr) {
      // A node that is being drained ends by itself as soon as it is idle.
      pass_.remove(pod, why + ", and has drained");
    }
  }
}

void Draining::follow_deletions() {
  // A busy head may miss a few questions, and a Pod that is released too early loses requests.
  constexpr Duration kPatience = 30s;
  for (const PodView* pod : pass_.pods.workers) {
    if (!pod->deleting) continue;
    const bool may_drain = pod->phase == PodView::Phase::kRunning && pass_.options.drain_timeout > 0s;
    const NodesReport* report = may_drain ? ask() : &no_head_;
    if (!pod->is_held || !pod->is_evicted || report == nullptr || report->is_stale) continue;
    const NodesReport::Node* node = node_in(*report, *pod);
    const bool has_failed = !drain_error(*report, node).empty();
    if (report == &no_head_ || (has_failed ? pass_.reached(pod->death->at + kPatience) : node == nullptr))
      pass_.edit(*pod, "labels", render::label::kHold, nullptr);
  }
}

}  // namespace helio::plan
