#include "plan/core/controller.h"

#include "plan/cluster/lookup.h"
#include "plan/service/service.h"
#include "render/labels.h"
#include "render/network/routes.h"

namespace helio::plan {
namespace {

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
  if (pod.is_head || pod.takes_requests)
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
