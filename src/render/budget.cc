#include "render/budget.h"

#include <algorithm>

#include "render/labels.h"
#include "render/object.h"

namespace helio::render {

Json disruption_budget(const model::RayCluster& cluster, int64_t min_available) {
  const std::string& name = cluster.meta.ref.name;
  Json budget =
      owned_object(kBudgetApiVersion, kBudget, name + "-budget", cluster_labels(cluster.meta), cluster.meta);
  value_at(budget, {"spec"}) =
      JsonObject{{"minAvailable", min_available}, {"unhealthyPodEvictionPolicy", "AlwaysAllow"}};
  value_at(budget, {"spec", "selector", "matchLabels"}) =
      JsonObject{{label::kCluster, name}, {label::kIsRayNode, "yes"}};
  return budget;
}

bool selects(JsonView selector, const StringMap& labels) {
  const auto has = [&](const auto& label) {
    return labels.contains(label.first) && labels.at(label.first) == label.second;
  };
  const auto holds = [&](JsonView expression) {
    const std::string key = expression["key"].text();
    const std::string test = expression["operator"].text();
    const bool is_among =
        labels.contains(key) && std::ranges::count(expression["values"].texts(), labels.at(key)) > 0;
    return test.ends_with("In") ? is_among == (test == "In") : labels.contains(key) == (test == "Exists");
  };
  return selector.exists() && std::ranges::all_of(selector["matchLabels"].text_map(), has) &&
         std::ranges::all_of(selector["matchExpressions"].items(), holds);
}

}  // namespace helio::render
