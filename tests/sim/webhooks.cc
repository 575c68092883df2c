#include "sim/webhooks.h"

#include <vector>

#include "support/objects.h"

namespace helio::testing {

std::function<void(Json&, bool)> random_webhook(Dice& dice) {
  static const std::vector<std::pair<std::string, std::string>> changes = {
      {"Pod", "metadata: {labels: null}"},
      {"Pod", "metadata: {labels: {ray.io/group: other}}"},
      {"Pod", "metadata: {labels: {ray.io/node-type: null}}"},
      {"Pod", "metadata: {labels: {ray.io/worker-group-replica-name: same}}"},
      {"Pod", "metadata: {annotations: null}"},
      {"Pod", "metadata: {annotations: {heliostat.dev/template-hash: other}}"},
      {"Pod", "metadata: {annotations: {ray.io/upgrade-strategy-recreate-hash: other}}"},
      {"Service", "metadata: {labels: null}"},
      {"Service", "spec: {ports: []}"},
      {"Service", "spec: {clusterIP: 10.0.0.1}"},
      {"RayCluster", "metadata: {labels: null}"},
      {"RayCluster", "metadata: {annotations: {ray.io/hash-without-replicas-and-workers-to-delete: other}}"},
      {"RayCluster", "metadata: {annotations: {heliostat.dev/pool-template: other}}"},
      {"RayCluster", "status: {observedGeneration: null}"},
      {"RayJob", "metadata: {finalizers: null}"}};
  const auto& [kind, patch] = dice.pick(changes);
  return [kind = kind, patch = yaml(patch), is_lasting = dice.percent(60), spares_new = dice.percent(20),
          writes = 0](Json& object, bool is_new) mutable {
    if (JsonView(object)["kind"].text() != kind || (is_new ? is_lasting && spares_new : !is_lasting)) return;
    const bool had_status = JsonView(object)["status"].exists();
    merge_patch(object, patch);
    if (!had_status) object.as_object().erase("status");
    // So that no write is without effect, and each wakes the operator.
    value_at(object, {"metadata", "annotations", "webhook.test/writes"}) = std::to_string(++writes);
  };
}

}  // namespace helio::testing
