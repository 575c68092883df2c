#include "plan/cluster/cluster.h"

#include "model/defaults.h"
#include "plan/cluster/lookup.h"
#include "plan/cluster/policies.h"
#include "plan/cluster/redis.h"
#include "plan/cluster/scaling/fallback.h"
#include "plan/core/controller.h"
#include "plan/job/lookup.h"
#include "render/budget.h"
#include "render/labels.h"
#include "render/network/policies.h"
#include "render/network/routes.h"
#include "render/rocksdb.h"
#include "render/scheduler.h"

namespace helio::plan {
namespace {

namespace label = render::label;

/// Reports an invalid spec. Running Pods are left as they are until it is corrected.
void refuse(ClusterPass& pass, const Event& event) {
  pass.set(model::kSpecRefused, true, event.reason, event.message);
  pass.set(model::kReady, false, "InvalidSpec", event.message);
  // Usage is not checked while the spec is refused, and a cluster with unknown usage is not idle.
  pass.status.conditions.remove(model::kIdle);
  if (pass.status_changed()) pass.plan.events.push_back(event);
  keep_budget(pass);
  unpin_on_ending_nodes(pass);
  pass.plan.waiting_for = "a valid spec";
}

void converge(ClusterPass& pass) {
  pass.status.conditions.remove(model::kSpecRefused);
  keep_redis_finalizer(pass);
  bool may_start_pods = true;
  for (const auto keep : {keep_network_policies, keep_resources, keep_tls_secrets, keep_gcs_claim})
    may_start_pods = keep(pass) && may_start_pods;
  observe_status(pass);
  observe_auth(pass);
  observe_slices(pass);
  end_fallbacks(pass);
  observe_health(pass);
  watch_for_idleness(pass);
  warm_up(pass);
  keep_budget(pass);
  if (pass.cluster.status.conditions.is_true(model::kClusterSuspending)) {
    remove_all_pods(pass, "the cluster is suspended");
  } else if (!pass.cluster.spec.suspended && may_start_pods) {
    keep_nodes(pass);
  }
}

void decide(ClusterPass& pass) {
  std::optional<Event> refusal =
      pass.validate(pass.status.observed_generation != pass.cluster.meta.generation);
  if (!refusal) refusal = refusal_of_label_refs(pass);
  pass.status.observed_generation = pass.cluster.meta.generation;
  if (refusal) {
    refuse(pass, *refusal);
  } else {
    converge(pass);
  }
  report_progress(pass);
  release_deleted_pods(pass);
  pass.finish_deletions();
}

/// Everything else that the cluster owns is left to the garbage collector.
void finalize(ClusterPass& pass) {
  if (!release_idle_finalizer(pass)) clean_up_redis(pass);
  release_deleted_pods(pass);
  pass.finish_deletions();
}

/// KubeRay's Services have no label in common, so there are three watches of them.
std::vector<Watch> watches(const render::Settings& settings) {
  constexpr const char* kRbac = "rbac.authorization.k8s.io/v1";
  std::vector<Watch> all = {
      {"v1", "Service", label::kNodeType},
      {"v1", "Service", label::kHeadlessService},
      {"v1", "Service", label::kServe},
      {"v1", "Secret", label::kCluster},
      {"v1", "ServiceAccount", label::kCluster},
      {kRbac, "Role", label::kCluster},
      {kRbac, "RoleBinding", label::kCluster},
      {"batch/v1", "Job", label::kCluster},
      {render::kIngressApiVersion, "Ingress", label::kCluster},
      {render::kPolicyApiVersion, render::kPolicy, label::kCluster, /*is_optional=*/true},
      {"v1", render::kClaim, label::kCluster, /*is_optional=*/true},
      {render::kBudgetApiVersion, render::kBudget, "", /*is_optional=*/true},
      {"v1", "ConfigMap", "", /*is_optional=*/true, model::kDefaultsName}};
  if (settings.use_routes) all.push_back({render::kRouteApiVersion, "Route", label::kCluster});
  const std::string_view pod_groups =
      render::scheduler_named(settings.batch_scheduler).pod_group_api_version();
  if (!pod_groups.empty()) all.push_back({pod_groups, "PodGroup", label::kOriginKind});
  return all;
}

std::string index_key(JsonView cluster) {
  const JsonView labels = cluster["metadata"]["labels"];
  const ControllerRef owner = ControllerRef::of(cluster);
  const std::string service =
      service_of(owner, {labels[label::kOriginKind].text(), labels[label::kOriginName].text(), ""});
  return service.empty() ? owner.uid : service;
}

void on_object(const Change<StoredObject>& change, const Observed& /*observed*/, const Wake& wake) {
  // A job that starts or ends on a cluster affects that cluster's idle timeout.
  wake(cluster_with_changed_use(change));
}

void on_pod(const Change<PodView>& change, const Observed& /*observed*/, const Wake& wake) {
  wake(change.latest().cluster);
}

void on_resource(const ResourceView& resource, const Observed& observed, const Wake& wake) {
  // A retained claim has no owner to wake.
  const std::string& name = resource.ref.name;
  if (resource.ref.kind == render::kClaim && name.ends_with(render::kGcsClaimSuffix))
    wake(name.substr(0, name.rfind(render::kGcsClaimSuffix)));
  // Somebody else's budget may select any cluster's Pods.
  if (resource.ref.kind != render::kBudget || resource.controller.kind == model::kRayCluster) return;
  for (const StoredObject* cluster : observed.named_like(model::kRayCluster, resource.ref.ns, ""))
    wake(cluster->name);
}

bool has_network_policy(const StoredObject& cluster) {
  return contains(cluster.without_status, R"("networkPolicy":)");
}

}  // namespace

Plan plan_cluster(JsonView object, const Inputs& inputs) {
  return run_pass(object, inputs, decide, finalize);
}

const Controller& cluster_controller() {
  static const Controller controller{.kind = model::cluster_kind(),
                                     .plan = plan_cluster,
                                     .watches = watches,
                                     .index_key = index_key,
                                     .on_object = on_object,
                                     .on_pod = on_pod,
                                     .on_resource = on_resource,
                                     .depends_on_api_servers = has_network_policy,
                                     .add_metrics = add_cluster_metrics,
                                     .add_live_metrics = add_cluster_usage,
                                     .is_required = true,
                                     .needs_owner = true};
  return controller;
}

}  // namespace helio::plan
