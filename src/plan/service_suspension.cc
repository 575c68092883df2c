#include "plan/service_suspension.h"

#include "plan/service_status.h"

namespace helio::plan {
namespace {

void set_idle_conditions(ServicePass& pass, const std::string& reason, std::string_view message) {
  for (const std::string_view type : {model::kReady, model::kUpgradeInProgress, model::kRollbackInProgress})
    pass.set(type, false, reason, message);
}

/// Returns whether nothing is left.
bool delete_everything(ServicePass& pass) {
  const std::string why = "the service is suspended";
  for (const model::RayCluster& cluster : pass.clusters) {
    if (!cluster.meta.deleting)
      pass.plan.actions.push_back({Delete{cluster.meta.ref}, "RayCluster", cluster.meta.ref.name, why});
  }
  const std::vector<const Companion*> owned = pass.inputs.surroundings.companions_of(pass.service.meta.ref);
  for (const Companion* object : owned) {
    if (!object->deleting)
      pass.plan.actions.push_back({Delete{object->ref}, object->ref.kind, object->ref.name, why});
  }
  return pass.clusters.empty() && owned.empty();
}

}  // namespace

bool follow_suspension(ServicePass& pass) {
  model::ServiceStatus& status = pass.status;
  const bool wanted = pass.service.spec.suspended;
  if (status.conditions.is_true(model::kServiceSuspending)) {
    const bool is_done = delete_everything(pass);
    pass.set(model::kServiceSuspending, !is_done, is_done ? "SuspendComplete" : "SuspendInProgress",
             is_done ? "" : "Waiting for its clusters and Services to go");
    if (!is_done) return true;
    pass.set(model::kServiceSuspended, true, "SuspendComplete", "Its clusters and Services are gone");
    set_idle_conditions(pass, "SuspendComplete", "The service is suspended");
  } else if (status.conditions.is_true(model::kServiceSuspended)) {
    if (wanted) return true;
    pass.set(model::kServiceSuspended, false, "RayServiceResumed", "");
    status.conditions.remove(model::kReady);
    pass.set(model::kReady, false, kInitializing, "The service is resuming");
  } else if (wanted) {
    status.active = status.pending = {};
    status.endpoints = 0;
    status.conditions.remove(model::kUpgradeFailed);
    pass.set(model::kServiceSuspending, true, "SuspendRequested", "");
    set_idle_conditions(pass, "SuspendInProgress", "The service is being suspended");
  } else {
    return false;
  }
  return true;
}

}  // namespace helio::plan
