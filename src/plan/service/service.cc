#include "plan/service/service.h"

#include "plan/cluster/lookup.h"
#include "plan/core/controller.h"
#include "plan/core/own_object.h"
#include "plan/service/policies.h"
#include "render/labels.h"
#include "render/network/routes.h"

namespace helio::plan {
namespace {

/// Deletes the clusters before the finalizer is removed, since their own cleanup may need the operator.
void finalize(ServicePass& pass) {
  const ObjectMeta& meta = pass.service.meta;
  if (!meta.has_finalizer(kServiceFinalizer)) return;
  bool has_clusters = false;
  for (const model::RayCluster& cluster : pass.clusters) {
    if (cluster.meta.controller.uid.empty() || meta.has_finalizer("orphan")) continue;
    has_clusters = true;
    // The resourceVersion protects a cluster that the garbage collector has just orphaned.
    if (!cluster.meta.deleting)
      pass.plan.actions.push_back(
          {Delete{cluster.meta.ref, cluster.meta.resource_version}, "RayCluster", cluster.meta.ref.name});
  }
  if (!has_clusters) pass.plan.actions.push_back(set_finalizer(meta, kServiceFinalizer, false));
}

/// Reports an invalid spec. The clusters keep serving as they are until it is corrected.
void refuse(ServicePass& pass, const Event& event) {
  if (pass.service.status.observed_generation != pass.service.meta.generation)
    pass.plan.events.push_back(event);
  pass.set(model::kReady, false, "ValidationFailed", event.message);
  for (Member* member : {&pass.active, &pass.pending}) keep_serving(pass, *member, /*follows_spec=*/false);
  pass.plan.waiting_for = "a valid spec";
}

/// Clears the failure conditions of an earlier generation, so that an edited spec gets a new try.
void forget_old_verdicts(ServicePass& pass) {
  model::Conditions& conditions = pass.status.conditions;
  for (const std::string_view type : {model::kUpgradeFailed, model::kServeConfigRefused}) {
    const model::Condition* verdict = conditions.find(type);
    if (verdict != nullptr && verdict->observed_generation != pass.service.meta.generation)
      conditions.remove(type);
  }
  if (!pass.service.options.upgrade_deadline || pass.active.cluster == nullptr)
    conditions.remove(model::kUpgradeFailed);
}

void converge(ServicePass& pass) {
  if (pass.active.cluster == nullptr) pass.status.active = {};
  forget_old_verdicts(pass);
  assign_shares(pass);
  for (Member* member : {&pass.active, &pass.pending}) compare_with_spec(pass, *member);
  // A configuration that is meant for the next cluster may not run on this one.
  const bool stays = !pass.upgrades() && pass.status.pending.cluster_name.empty();
  keep_serving(pass, pass.active, pass.active.is_current || stays);
  keep_serving(pass, pass.pending, pass.pending.is_current);
  if ((pass.pending.cluster != nullptr ? pass.pending : pass.active).has_config && !pass.has_given_up())
    pass.status.conditions.remove(model::kServeConfigRefused);
  excuse_failed_applications(pass);
  follow_leaving_heads(pass);
  if (!pass.service.spec.cluster.suspended) {
    advance_upgrade(pass);
  } else if (pass.active.cluster == nullptr && pass.pending.cluster == nullptr) {
    choose_pending_cluster(pass);
  }
  observe_service(pass);
}

void decide(ServicePass& pass) {
  const model::RayService& service = pass.service;
  if (!service.meta.has_finalizer(kServiceFinalizer)) {
    pass.plan.actions.push_back(set_finalizer(service.meta, kServiceFinalizer, true));
    return;
  }
  if (!follow_suspension(pass)) {
    if (pass_on_cluster_suspension(pass)) return;
    if (has_timed_out(service.status)) {
      pass.plan.waiting_for = "nothing: it has timed out";
    } else if (const auto refusal =
                   pass.validate(service.status.observed_generation != service.meta.generation)) {
      refuse(pass, *refusal);
    } else if (adopt_clusters(pass)) {
      // Adoption reads the previous operator's observedGeneration, so leave that until it is done.
      return;
    } else {
      converge(pass);
    }
    retire_clusters(pass);
  }
  report_progress(pass);
  pass.status.observed_generation = service.meta.generation;
}

std::vector<Watch> watches(const render::Settings& /*settings*/) {
  return {{render::kGatewayApiVersion, "Gateway", render::label::kOriginKind, /*is_optional=*/true},
          {render::kGatewayApiVersion, "HTTPRoute", render::label::kOriginKind, /*is_optional=*/true}};
}

void wake_service_of(const StoredObject* cluster, const Wake& wake) {
  if (cluster != nullptr) wake(service_of(cluster->controller, cluster->origin));
}

void on_object(const Change<StoredObject>& change, const Observed& /*observed*/, const Wake& wake) {
  if (change.latest().kind == model::kRayCluster) wake_service_of(&change.latest(), wake);
}

void on_pod(const Change<PodView>& change, const Observed& observed, const Wake& wake) {
  const PodView& pod = change.latest();
  if (pod.is_head || pod.takes_requests || pod.is_held)
    wake_service_of(observed.find(model::kRayCluster, change.ns, pod.cluster), wake);
}

void on_resource(const ResourceView& resource, const Observed& observed, const Wake& wake) {
  wake_service_of(observed.find(model::kRayCluster, resource.ref.ns, resource.selected_cluster), wake);
}

void add_metrics(JsonView object, Exposition& metrics) {
  const auto conditions = model::Conditions::from(object["status"]["conditions"]);
  const auto label_of = [&](std::string_view type) {
    return StringMap{{"condition", conditions.is_true(type) ? "true" : "false"}};
  };
  add_metric(metrics, "kuberay_service_info", object, {});
  add_metric(metrics, "kuberay_service_condition_ready", object, label_of(model::kReady));
  add_metric(metrics, "kuberay_service_condition_upgrade_in_progress", object,
             label_of(model::kUpgradeInProgress));
}

}  // namespace

Plan plan_service(JsonView object, const Inputs& inputs) {
  return run_pass(object, inputs, decide, finalize);
}

const Controller& service_controller() {
  static const Controller controller{.kind = model::service_kind(),
                                     .plan = plan_service,
                                     .watches = watches,
                                     .on_object = on_object,
                                     .on_pod = on_pod,
                                     .on_resource = on_resource,
                                     .add_metrics = add_metrics};
  return controller;
}

}  // namespace helio::plan
