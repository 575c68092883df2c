#include "model/kinds.h"
#include "plan/cluster/policies.h"
#include "plan/job/lookup.h"
#include "render/object.h"

namespace helio::plan {
namespace {

using Pin = PodView::Pin;

constexpr size_t kKarpenters = 1;
/// Most clusters that are no job's have nothing to protect in their first minute, so Ray is not asked.
constexpr Duration kTimeBeforeAsking = 1min;

class Pins {
 public:
  explicit Pins(const ClusterPass& pass)
      : pass_(pass), has_job_(!unfinished_job_on(pass.inputs.observed, pass.cluster.meta.ref).empty()) {}

  [[nodiscard]] bool has_job() const { return has_job_; }

  [[nodiscard]] bool pins_head() const {
    return pass_.cluster.meta.controller.kind != model::kRayClusterPool;
  }

  /// Karpenter's pin also blocks its drains, so something must end it: a job's end, or a notice on the node.
  [[nodiscard]] bool may_use(size_t pin) const {
    return pin != kKarpenters || has_job_ || pass_.inputs.observed.watches_nodes();
  }

  /// Whether the user has chosen a value for this annotation.
  [[nodiscard]] bool is_users(const model::GroupSpec& group, size_t pin) const {
    const char* key = kPins.at(pin).first;
    return JsonView(group.pod_template)["metadata"]["annotations"][key].exists() ||
           pass_.inputs.settings.render.default_annotations.contains(key);
  }

 private:
  const ClusterPass& pass_;
  bool has_job_;
};

void set_pins(ClusterPass& pass, const Pins& pins, const PodView& pod, const model::GroupSpec* group,
              bool wanted) {
  if (group == nullptr || pod.deleting || !pass.has_room()) return;
  Json changes;
  for (size_t i = 0; i < kPins.size(); ++i) {
    const bool is_set = wanted && pins.may_use(i);
    if (pod.pins.at(i) == Pin::kOtherValue || is_set == (pod.pins.at(i) == Pin::kSet) ||
        pins.is_users(*group, i))
      continue;
    value_at(changes, {"metadata", "annotations", kPins.at(i).first}) =
        is_set ? Json(kPins.at(i).second) : Json();
  }
  if (!changes.is_null())
    pass.plan.actions.push_back(
        {.request = Patch{pass.ref_of(pod), std::move(changes)}, .sequence = pod.name});
}

/// A worker stays pinned through idle spells of under a minute, so that its Pod is not edited all the time.
std::optional<bool> needs_pin(const PodView& worker, const NodesReport& report, bool has_job) {
  if (!report.error.empty()) return has_job ? std::nullopt : std::optional(false);
  const NodesReport::Node* node = node_in(report, worker);
  if (node == nullptr || (!node->is_busy && node->idle_minutes == 0)) return std::nullopt;
  return node->is_busy;
}

}  // namespace

void pin_new_pod(const ClusterPass& pass, const model::GroupSpec& group, Json& pod) {
  const Pins pins(pass);
  const bool is_wanted = group.is_head
                             ? pins.pins_head()
                             : pins.has_job() && !render::is_made_for(model::kRayService, pass.cluster.meta);
  for (size_t i = 0; is_wanted && i < kPins.size(); ++i) {
    if (pins.may_use(i) && !pins.is_users(group, i))
      render::set_annotations(pod, {{kPins.at(i).first, kPins.at(i).second}});
  }
}

void unpin_on_ending_nodes(ClusterPass& pass) {
  const Pins pins(pass);
  for (const Pods* pods : {&pass.pods.heads, &pass.pods.workers}) {
    for (const PodView* pod : *pods) {
      if (pod->node.empty() || !pass.inputs.observed.notice_on(pod->node)) continue;
      const model::GroupSpec* group = pass.cluster.spec.find_group(pod->template_group());
      set_pins(pass, pins, *pod, pod->is_head || group == nullptr ? &pass.cluster.spec.head : group, false);
    }
  }
}

void keep_pins(ClusterPass& pass, Draining& draining) {
  const PodView* head = pass.pods.head();
  if (head == nullptr) return;
  const Pins pins(pass);
  const bool must_yield = head->notice && head->drain_until && pass.reached(*head->drain_until);
  set_pins(pass, pins, *head, &pass.cluster.spec.head, pins.pins_head() && !must_yield);

  if (!pass.head_is_ready() ||
      !pass.reached(head->created_at + (pins.has_job() ? kTimeBeforeAsking / 4 : kTimeBeforeAsking)))
    return;
  const NodesReport* report = draining.glance();
  // A service's workers hand their work over when they are evicted.
  if (report == nullptr || render::is_made_for(model::kRayService, pass.cluster.meta)) return;
  for (const PodView* pod : pass.pods.workers) {
    if (const std::optional<bool> wanted = needs_pin(*pod, *report, pins.has_job());
        wanted && !pod->drain_until)
      set_pins(pass, pins, *pod, pass.cluster.spec.find_group(pod->template_group()), *wanted);
  }
}

}  // namespace helio::plan
