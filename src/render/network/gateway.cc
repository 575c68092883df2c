#include "render/network/gateway.h"

#include "layout/ports.h"
#include "layout/service_names.h"
#include "render/object.h"

namespace helio::render {
namespace {

std::string gateway_name(const model::RayService& service) { return service.meta.ref.name + "-gateway"; }

}  // namespace

Json gateway(const model::RayService& service) {
  Json listener = JsonObject{{"name", "http"}, {"protocol", "HTTP"}, {"port", 80}};
  value_at(listener, {"allowedRoutes", "namespaces", "from"}) = "Same";
  Json object = owned_object(kGatewayApiVersion, "Gateway", gateway_name(service),
                             origin_labels(service.meta), service.meta);
  value_at(object, {"spec", "gatewayClassName"}) = service.spec.steps.gateway_class;
  array_at(object, {"spec", "listeners"}).push_back(std::move(listener));
  return object;
}

Json http_route(const model::RayService& service, const std::vector<Backend>& backends) {
  const ObjectRef& ref = service.meta.ref;
  Json rule;
  value_at(array_at(rule, {"matches"}).emplace_back(nullptr), {"path"}) =
      JsonObject{{"type", "PathPrefix"}, {"value", "/"}};
  for (const auto& [cluster, weight] : backends) {
    array_at(rule, {"backendRefs"})
        .emplace_back(JsonObject{{"group", ""},
                                 {"kind", "Service"},
                                 {"namespace", ref.ns},
                                 {"name", cluster->meta.ref.name + layout::kServeServiceSuffix},
                                 {"port", layout::serve_port(*cluster, cluster->spec.head)},
                                 {"weight", weight}});
  }
  Json route = owned_object(kGatewayApiVersion, "HTTPRoute", ref.name + "-httproute",
                            origin_labels(service.meta), service.meta);
  array_at(route, {"spec", "parentRefs"})
      .emplace_back(JsonObject{{"group", "gateway.networking.k8s.io"},
                               {"kind", "Gateway"},
                               {"namespace", ref.ns},
                               {"name", gateway_name(service)}});
  array_at(route, {"spec", "rules"}).push_back(std::move(rule));
  return route;
}

}  // namespace helio::render
