#include "render/budget.h"

#include <algorithm>

#include "model/annotations.h"
#include "model/kinds.h"
#include "plan/cluster/policies.h"
#include "plan/core/owned_resources.h"
#include "render/labels.h"
#include "render/object.h"
#include "render/pod/pod.h"

namespace helio::plan {
namespace {

/// Kubernetes refuses every eviction of a Pod that two budgets select.
bool has_budget_of_another(const ClusterPass& pass, const std::vector<const ResourceView*>& budgets,
                           const std::string& own_name) {
  std::vector<StringMap> labels;
  for (const ResourceView* budget : budgets) {
    if (budget->controller.uid == pass.cluster.meta.ref.uid) continue;
    if (budget->ref.name == own_name) return true;
    if (budget->controller.kind == model::kRayCluster) continue;
    for (const model::GroupSpec* group :
         labels.empty() ? pass.cluster.spec.groups() : std::vector<const model::GroupSpec*>()) {
      const Json pod = render::ray_pod(pass.cluster, {.group = group}, "", pass.inputs.settings.render);
      labels.push_back(ObjectMeta::of(pod).labels);
      // The operator sets this one later, on a head that takes requests.
      if (StringMap serving = labels.back(); serving.contains(render::label::kServe)) {
        serving[render::label::kServe] = "true";
        labels.push_back(std::move(serving));
      }
    }
    const Json content = parse_json(budget->content);
    if (std::ranges::any_of(labels, std::bind_front(render::selects, JsonView(content)["spec"]["selector"])))
      return true;
  }
  return false;
}

/// How many Pods would be ready if none had been disrupted.
int64_t expected_pods(ClusterPass& pass, bool is_service) {
  Pods all = pass.pods.heads;
  all.insert(all.end(), pass.pods.workers.begin(), pass.pods.workers.end());
  const int64_t desired = 1 + pass.status.desired_workers;
  if (pass.options.max_disrupted) {
    // A service's worker is ready only while it has replicas, and may never get any.
    const auto is_unused = [&](const PodView* pod) {
      return is_service && pod->takes_requests && pod->phase == PodView::Phase::kRunning && !pod->ready &&
             !pod->deleting && !pod->is_leaving();
    };
    const int64_t leaving = std::ranges::count_if(all, &PodView::is_leaving);
    return desired - std::max<int64_t>(0, std::ranges::count_if(all, is_unused) - leaving);
  }
  // The default budget waits only for what ends by itself, so that it never blocks a drain for good.
  const auto counts = [&](const PodView* pod) {
    if (pod->deleting) return pod->is_evicted && !pass.reached(overdue_at(*pod));
    // Falling back makes new Pods without end while no group has room.
    if (pod->made_from && pod->unschedulable) return false;
    return pod->ready || pod->is_leaving() ||
           (pod->phase == PodView::Phase::kPending &&
            !pass.reached(pod->created_at + pass.options.drain_timeout));
  };
  return std::min<int64_t>(desired, std::ranges::count_if(all, counts));
}

}  // namespace

void keep_budget(ClusterPass& pass) {
  const ObjectMeta& meta = pass.cluster.meta;
  const auto budgets = pass.inputs.observed.resources_in(meta.ref.ns, render::kBudget);
  const bool is_service = render::is_made_for(model::kRayService, meta);
  if (!budgets) return;
  // While the spec is refused no Pod is replaced, so the default budget would wait for ever.
  const bool is_refused = pass.status.conditions.is_true(model::kSpecRefused);
  if (is_refused && meta.annotations.contains(annotation::kMaxDisrupted)) return;
  if ((is_service || pass.options.max_disrupted) && !pass.cluster.spec.suspended && !is_refused) {
    const int64_t expected = expected_pods(pass, is_service);
    const int64_t allowed = pass.options.max_disrupted.value_or(model::Share()).of(expected);
    Json wanted = render::disruption_budget(pass.cluster, std::max<int64_t>(0, expected - allowed));
    if (!has_budget_of_another(pass, *budgets, ObjectRef::of(wanted).name)) {
      const size_t before = pass.plan.actions.size();
      keep_object(meta, std::move(wanted), pass.inputs, pass.plan);
      // It follows the Pods, so an event for each change would only be noise.
      if (pass.plan.actions.size() > before &&
          std::holds_alternative<Patch>(pass.plan.actions.back().request))
        pass.plan.actions.back().subject.clear();
      return;
    }
  }
  for (const ResourceView* budget : *budgets) {
    if (budget->controller.uid == meta.ref.uid && !budget->deleting &&
        budget->ref.name == ObjectRef::of(render::disruption_budget(pass.cluster, 0)).name)
      pass.plan.actions.push_back({Delete{budget->ref}, render::kBudget, sequence_of(budget->ref),
                                   "none is asked for, or another budget selects the Pods"});
  }
}

}  // namespace helio::plan
