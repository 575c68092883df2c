#include "render/network/routes.h"

#include <algorithm>

#include "layout/ports.h"
#include "layout/service_names.h"
#include "model/annotations.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/network/services.h"
#include "render/object.h"

namespace helio::render {
namespace {

constexpr const char* kIngressClass = "kubernetes.io/ingress.class";

/// Copies the cluster's annotations to the object, because ingress controllers are configured by annotations.
Json routing_object(std::string_view api_version, std::string_view kind, const std::string& name,
                    const model::RayCluster& cluster) {
  Json object = owned_object(api_version, kind, name, cluster_labels(cluster.meta), cluster.meta);
  set_labels(object, {{label::kIdentifier, identifier(cluster.meta.ref.name, "head")}});
  StringMap annotations = cluster.meta.annotations;
  std::erase_if(annotations, [&](const auto& one) {
    return one.first == kLastApplied || one.first.starts_with(annotation::kPrefix) ||
           (kind == "Ingress" && one.first == kIngressClass);
  });
  set_annotations(object, annotations);
  return object;
}

Json ingress(const model::RayCluster& cluster, const Settings& settings) {
  const JsonView options = cluster.spec["headGroupSpec"]["ingressOptions"];
  Json path =
      JsonObject{{"path", options["path"].text_or("/")}, {"pathType", options["pathType"].text_or("Prefix")}};
  value_at(path, {"backend", "service", "name"}) = head_service_name(cluster);
  value_at(path, {"backend", "service", "port", "number"}) = dashboard_service_port(cluster, settings);
  Json rule;
  if (!options["host"].text().empty()) value_at(rule, {"host"}) = options["host"].json();
  array_at(rule, {"http", "paths"}).push_back(std::move(path));

  Json object = routing_object(kIngressApiVersion, "Ingress", ingress_name(cluster), cluster);
  array_at(object, {"spec", "rules"}).push_back(std::move(rule));
  if (!options["tls"].items().empty()) value_at(object, {"spec", "tls"}) = options["tls"].json();
  if (const std::string name = lookup(cluster.meta.annotations, kIngressClass); !name.empty()) {
    value_at(object, {"spec", "ingressClassName"}) = name;
  }
  return object;
}

Json route(const model::RayCluster& cluster) {
  Json object = routing_object(kRouteApiVersion, "Route", route_name(cluster), cluster);
  value_at(object, {"spec"}) = JsonObject{
      {"to", JsonObject{{"kind", "Service"}, {"name", head_service_name(cluster)}, {"weight", 100}}},
      {"port", JsonObject{{"targetPort", layout::dashboard_port(cluster.spec)}}},
      {"wildcardPolicy", "None"}};
  return object;
}

std::string gateway_name(const model::RayService& service) { return service.meta.ref.name + "-gateway"; }

}  // namespace

std::string ingress_name(const model::RayCluster& cluster) {
  return tail50(cluster.meta.ref.name + "-head-ingress");
}

std::string route_name(const model::RayCluster& cluster) {
  // OpenShift joins the name and the namespace into one DNS label, so both must fit in it.
  const auto room = static_cast<size_t>(std::max<ptrdiff_t>(1, 51 - std::ssize(cluster.meta.ref.ns)));
  const std::string cut = (cluster.meta.ref.name + "-head-route").substr(0, room);
  return tail50(cut.substr(0, cut.find_last_not_of('-') + 1));
}

Json dashboard_ingress(const model::RayCluster& cluster, const Settings& settings) {
  return settings.use_routes ? route(cluster) : ingress(cluster, settings);
}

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
  const JsonView existing = service.spec.steps.gateway_ref;
  Json rule;
  value_at(array_at(rule, {"matches"}).emplace_back(nullptr), {"path"}) =
      JsonObject{{"type", "PathPrefix"}, {"value", existing["pathPrefix"].text_or("/")}};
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
  Json parent = JsonObject{{"group", "gateway.networking.k8s.io"},
                           {"kind", "Gateway"},
                           {"namespace", existing["namespace"].text_or(ref.ns)},
                           {"name", existing["name"].text_or(gateway_name(service))}};
  copy_members(existing, {"port"}, parent);
  if (!existing["sectionName"].text().empty()) copy_members(existing, {"sectionName"}, parent);
  array_at(route, {"spec", "parentRefs"}).push_back(std::move(parent));
  if (!existing["hostnames"].items().empty())
    copy_members(existing, {"hostnames"}, value_at(route, {"spec"}));
  array_at(route, {"spec", "rules"}).push_back(std::move(rule));
  return route;
}

}  // namespace helio::render
