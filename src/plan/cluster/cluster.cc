#include "plan/cluster/cluster.h"

#include "plan/cluster/policies.h"
#include "plan/cluster/redis.h"
#include "plan/cluster/scaling/slices.h"

namespace helio::plan {
namespace {

/// Reports an invalid spec. Running Pods are left as they are until it is corrected.
void refuse(ClusterPass& pass, const Event& event) {
  pass.set(model::kSpecRefused, true, event.reason, event.message);
  pass.set(model::kReady, false, "InvalidSpec", event.message);
  // Usage is not checked while the spec is refused, and a cluster with unknown usage is not idle.
  pass.status.conditions.remove(model::kIdle);
  if (pass.status_changed()) pass.plan.events.push_back(event);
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

void decide(ClusterPass& pass) {
  const std::optional<Event> refusal =
      pass.validate(pass.status.observed_generation != pass.cluster.meta.generation);
  pass.status.observed_generation = pass.cluster.meta.generation;
  if (refusal) {
    refuse(pass, *refusal);
  } else {
    converge(pass);
  }
  pass.finish_deletions();
}

/// Everything else that the cluster owns is left to the garbage collector.
void finalize(ClusterPass& pass) {
  clean_up_redis(pass);
  pass.finish_deletions();
}

}  // namespace

Plan plan_cluster(JsonView object, const Inputs& inputs) {
  return run_pass(object, inputs, decide, finalize);
}

}  // namespace helio::plan
