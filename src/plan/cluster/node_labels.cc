#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/cluster/policies.h"

namespace helio::plan {

std::optional<Event> refusal_of_label_refs(const ClusterPass& pass) {
  const Strings allowed = split(pass.inputs.settings.allowed_node_labels, ',');
  for (const model::GroupSpec& group : pass.cluster.spec.workers) {
    for (const auto& [name, key] : group.node_labels) {
      const bool is_allowed = std::ranges::count(allowed, key) > 0;
      if (is_allowed && pass.inputs.observed.watches_nodes()) continue;
      Problems problems;
      if (is_allowed) {
        problems.error(group.path / "labelRefs", "needs an operator that may watch nodes", "remove it");
      } else {
        problems.error(group.path / "labelRefs",
                       fmt::format("names the node label {}, which the operator does not pass on", key),
                       "ask an administrator to add it to the operator's ALLOWED_NODE_LABELS");
      }
      return refusal_event(pass.cluster.meta.ref.kind, problems);
    }
  }
  return std::nullopt;
}

void deliver_node_labels(ClusterPass& pass) {
  for (const PodView* pod : pass.pods.workers) {
    if (!pod->awaits_node_labels || pod->node.empty()) continue;
    const std::optional<StringMap> of_node = pass.inputs.observed.labels_of(pod->node);
    if (!of_node) {
      pass.look_again_soon();
      continue;
    }
    JsonObject labels;
    const model::GroupSpec* group = pass.cluster.spec.find_group(pod->template_group());
    for (const auto& [name, key] : group != nullptr ? group->node_labels : StringMap()) {
      if (of_node->contains(key)) {
        labels[name] = of_node->at(key);
      } else {
        pass.warn("NodeLabelMissing", fmt::format("Node {} has no label {}, so Pod {} starts without {}",
                                                  pod->node, key, pod->name, name));
      }
    }
    pass.annotate(*pod, {{annotation::kNodeLabels, to_json_text(labels)}});
  }
}

}  // namespace helio::plan
