#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/core/own_object.h"
#include "plan/service/policies.h"
#include "render/pod/fingerprint.h"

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
  const std::vector<const ResourceView*> owned = pass.inputs.observed.resources_of(pass.service.meta.ref);
  for (const ResourceView* object : owned) {
    if (!object->deleting)
      pass.plan.actions.push_back({Delete{object->ref}, object->ref.kind, object->ref.name, why});
  }
  return pass.clusters.empty() && owned.empty();
}

/// Whether the Pod templates match. A queue edits their placement and tolerations when it admits a service.
bool has_templates_of(const model::ClusterSpec& wanted, const model::ClusterSpec& spec) {
  const auto hash = [](const model::GroupSpec* group) { return render::spec_hash(group->pod_template); };
  return std::ranges::equal(wanted.groups(), spec.groups(), {}, hash, hash);
}

}  // namespace

bool pass_on_cluster_suspension(ServicePass& pass) {
  const model::ClusterSpec& wanted = pass.service.spec.cluster;
  for (const model::RayCluster& cluster : pass.clusters) {
    const ObjectRef& ref = cluster.meta.ref;
    const bool is_marked = cluster.meta.annotations.contains(annotation::kSuspendedByService);
    if (cluster.meta.deleting || (wanted.suspended ? is_marked && cluster.spec.suspended : !is_marked))
      continue;
    const bool is_member = &cluster == pass.active.cluster || &cluster == pass.pending.cluster;
    if (!wanted.suspended && !(is_member && has_templates_of(wanted, cluster.spec))) {
      pass.plan.actions.push_back(
          {Delete{ref}, "RayCluster", ref.name, "it is suspended, and the spec has changed since"});
      continue;
    }
    Patch patch = guarded_patch(cluster.meta, {"spec", "suspend"}, wanted.suspended);
    value_at(patch.changes, {"metadata", "annotations", annotation::kSuspendedByService}) =
        wanted.suspended ? Json("true") : Json();
    const bool changes_spec = wanted.suspended != cluster.spec.suspended;
    pass.plan.actions.push_back(
        {std::move(patch), changes_spec ? "RayCluster" : "", ref.name,
         changes_spec ? fmt::format("rayClusterConfig.suspend is {}", wanted.suspended) : ""});
  }
  // After a refused write the pass continues, so that the status reports the refusal.
  return !pass.plan.actions.empty() && pass.inputs.refusals.empty();
}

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
