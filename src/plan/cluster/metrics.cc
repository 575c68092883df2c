#include <algorithm>

#include "model/annotations.h"
#include "plan/cluster/policies.h"
#include "plan/core/controller.h"
#include "render/labels.h"
#include "render/pod/amounts.h"

namespace helio::plan {

namespace label = render::label;

void add_cluster_metrics(JsonView object, Exposition& metrics) {
  const model::Conditions conditions = model::Conditions::from(object["status"]["conditions"]);
  add_metric(metrics, "kuberay_cluster_info", object,
             {{"owner_kind", object["metadata"]["labels"][label::kOriginKind].text_or("None")}});
  if (const model::Condition* now = conditions.find(model::kReady))
    add_metric(metrics, "helio_cluster_ready", object, {{"reason", now->reason}},
               now->status == "True" ? 1 : 0);
  const bool provisioned = conditions.is_true(model::kProvisioned);
  add_metric(metrics, "kuberay_cluster_condition_provisioned", object,
             {{"condition", provisioned ? "true" : "false"}});
  if (!provisioned) return;
  const auto created = parse_time(object["metadata"]["creationTimestamp"].text());
  const auto ready = parse_time(conditions.find(model::kProvisioned)->last_transition_time);
  if (created && ready)
    add_metric(metrics, "kuberay_cluster_provisioned_duration_seconds", object, {}, (*ready - *created) / 1s);
}

void add_cluster_usage(JsonView object, const Observed& observed, const Answers& answers,
                       Exposition& metrics) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const StringMap labels = {{"namespace", meta.ref.ns},
                            {"name", meta.ref.name},
                            {"owner", lookup(meta.annotations, annotation::kOwner)}};
  const auto add = [&](const char* name, const render::Totals& totals) {
    for (const auto& [resource, amount] :
         {std::pair("cpu", totals.cpus), std::pair("memory", totals.memory), std::pair("gpu", totals.gpus)}) {
      StringMap all = labels;
      all["resource"] = resource;
      metrics.add(name, all, amount);
    }
  };

  render::Totals held;
  for (const PodView* pod : observed.pods(meta.ref.ns, meta.ref.name)) {
    if (pod->belongs_to(meta) && !pod->node.empty() && pod->phase != PodView::Phase::kEnded)
      held += pod->asked;
  }
  add("helio_cluster_held", held);

  if (answers.nodes == nullptr || answers.nodes->nodes.empty()) return;
  render::Totals used;
  int64_t idle_minutes = INT32_MAX;
  for (const auto& [name, node] : answers.nodes->nodes) {
    used += {node.cpus, node.memory, node.gpus};
    idle_minutes = std::min(idle_minutes, node.idle_minutes);
  }
  add("helio_cluster_used", used);
  metrics.add("helio_cluster_idle_seconds", labels, static_cast<double>(idle_minutes * 60));
}

}  // namespace helio::plan
