#include "plan/cluster/cluster.h"

#include "model/kinds.h"
#include "plan/cluster/auth.h"
#include "plan/cluster/health.h"
#include "plan/cluster/idle.h"
#include "plan/cluster/redis.h"
#include "plan/cluster/resources.h"
#include "plan/cluster/scaling/nodes.h"
#include "plan/cluster/scaling/slices.h"
#include "plan/cluster/status.h"
#include "plan/cluster/warm_up.h"
#include "plan/core/admission.h"

namespace helio::plan {
namespace {

/// Running Pods are left as they are until the spec is corrected.
void refuse(ClusterPass& pass, const Problems& problems) {
  const Event event = refusal_event(model::kRayCluster, problems);
  pass.set(model::kSpecRefused, true, event.reason, event.message);
  pass.set(model::kReady, false, "InvalidSpec", event.message);
  // Nobody looks meanwhile, and unknown is never idle.
  pass.status.conditions.remove(model::kIdle);
  if (pass.status != pass.cluster.status) pass.plan.events.push_back(event);
  pass.plan.waiting_for = "a valid spec";
}

void converge(ClusterPass& pass) {
  pass.status.conditions.remove(model::kSpecRefused);
  keep_redis_finalizer(pass);
  const bool may_start_pods = keep_resources(pass);
  observe_status(pass);
  observe_auth(pass);
  observe_slices(pass);
  observe_health(pass);
  watch_for_idleness(pass);
  warm_up(pass);
  if (pass.cluster.status.conditions.is_true(model::kClusterSuspending)) {
    remove_all_pods(pass, "the cluster is suspended");
  } else if (!pass.cluster.spec.suspended && may_start_pods) {
    keep_nodes(pass);
  }
}

void reconcile(JsonView object, ClusterPass& pass) {
  const Problems problems = review(object, pass.inputs.settings);
  if (pass.status.observed_generation != pass.cluster.meta.generation) add_warning_event(problems, pass.plan);
  pass.status.observed_generation = pass.cluster.meta.generation;
  if (problems.has_errors()) {
    refuse(pass, problems);
  } else {
    converge(pass);
  }
}

}  // namespace

Plan plan_cluster(JsonView object, const Inputs& inputs) {
  if (!model::is_ours_to_manage(object["spec"])) return {};
  const auto cluster = model::RayCluster::from(object);
  ClusterPass pass(cluster, inputs);
  if (cluster.meta.deleting) {
    // The rest of what it owns is the garbage collector's to remove.
    clean_up_redis(pass);
  } else {
    reconcile(object, pass);
  }
  pass.finish_deletions();
  if (pass.status != cluster.status) {
    pass.status.last_update_time = inputs.now;
    pass.plan.status = pass.status.to_json();
  }
  return std::move(pass.plan);
}

}  // namespace helio::plan
