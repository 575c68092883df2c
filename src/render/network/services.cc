#include "render/network/services.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "layout/ports.h"
#include "layout/service_names.h"
#include "model/kinds.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/object.h"

namespace helio::render {
namespace {

using Ports = std::map<std::string, int64_t>;

Ports listed_ports(const model::ClusterSpec& spec) {
  Ports ports;
  for (const JsonView port : spec.head.ray_container()["ports"].items()) {
    const int64_t number = port["containerPort"].integer().value_or(0);
    ports[port["name"].text_or(fmt::format("{}-port", number))] = number;
  }
  return ports;
}

bool has_number(const Ports& ports, int64_t number) {
  return std::ranges::any_of(ports, [&](const auto& port) { return port.second == number; });
}

bool is_for_serve(const Ports::value_type& port) {
  return port.first == "serve" || port.first.starts_with("serve-");
}

Ports head_ports(const model::RayCluster& cluster) {
  const model::ClusterSpec& spec = cluster.spec;
  const int64_t serve = layout::serve_port(cluster, spec.head);
  Ports ports = listed_ports(spec);
  if (ports.empty()) {
    ports = {{"client", layout::client_port(spec)},
             {"dashboard", layout::dashboard_port(spec)},
             {"gcs-server", layout::port_param(spec.head, "port", layout::kGcsPort)},
             {"serve", serve}};
  }
  if (ports.contains("serve") && !has_number(ports, serve)) ports["serve"] = serve;
  ports.emplace("metrics", layout::metrics_port(spec.head));
  return ports;
}

/// The head's ports named "serve" or "serve-*", plus those that the Serve configuration listens on.
Ports serve_ports(const model::RayCluster& cluster) {
  const auto proxy = model::ServeProxy::in_annotations(cluster.meta.annotations);
  const int64_t http = layout::serve_port(cluster, cluster.spec.head);
  Ports ports = head_ports(cluster);
  std::erase_if(ports, std::not_fn(is_for_serve));
  if (ports.empty() || (proxy.port && !has_number(ports, http))) ports["serve"] = http;
  if (proxy.grpc_port && !has_number(ports, *proxy.grpc_port)) ports["serve-grpc"] = *proxy.grpc_port;
  return ports;
}

StringMap head_selector(const model::RayCluster& cluster) {
  StringMap selector = cluster_labels(cluster.meta);
  selector[label::kIdentifier] = identifier(cluster.meta.ref.name, "head");
  // The head's template may override some of these labels, and the selector must still match its Pod.
  const StringMap own = JsonView(cluster.spec.head.pod_template)["metadata"]["labels"].text_map();
  for (const StringMap* overrides : {&own, &cluster.spec.head.labels}) {
    for (const char* key : label::kOverridable) {
      if (overrides->contains(key)) selector[key] = overrides->at(key);
    }
  }
  selector[label::kNodeType] = "head";
  return selector;
}

Json head_service_spec(const model::RayCluster& cluster, const Settings& settings) {
  const JsonView head = cluster.spec["headGroupSpec"];
  Json spec = head["headService"]["spec"].members();
  value_at(spec, {"selector"}) = to_json(head_selector(cluster));

  JsonArray& ports = array_at(spec, {"ports"});
  for (const auto& [name, number] : head_ports(cluster)) {
    // An API server refuses a Service that repeats a port's name or number.
    const auto repeats = [&name = name, number = number](JsonView port) {
      return port["name"].text() == name ||
             (port["port"].integer() == number && port["protocol"].text_or("TCP") == "TCP");
    };
    if (std::ranges::none_of(ports, repeats)) {
      ports.emplace_back(JsonObject{{"name", name}, {"port", number}, {"appProtocol", "tcp"}});
    }
  }

  const std::string type = JsonView(spec)["type"].text_or(head["serviceType"].text());
  if (!type.empty()) value_at(spec, {"type"}) = type;
  if (!head["headService"].exists() && !settings.head_service_has_cluster_ip &&
      (type.empty() || type == "ClusterIP")) {
    value_at(spec, {"clusterIP"}) = "None";
    value_at(spec, {"publishNotReadyAddresses"}) = true;
  }
  return spec;
}

Json plain_serve_service(const ObjectMeta& owner, const model::RayCluster& cluster) {
  Json service = owned_object("v1", "Service", owner.ref.name + layout::kServeServiceSuffix,
                              origin_labels(owner), owner);
  set_labels(service, {{label::kServe, owner.ref.name + "-serve"}});
  value_at(service, {"spec", "selector", label::kCluster}) = cluster.meta.ref.name;
  for (const auto& [name, number] : serve_ports(cluster))
    array_at(service, {"spec", "ports"}).emplace_back(JsonObject{{"name", name}, {"port", number}});
  if (const std::string type = cluster.spec["headGroupSpec"]["serviceType"].text(); !type.empty()) {
    value_at(service, {"spec", "type"}) = type;
  }
  return service;
}

}  // namespace

Json head_service(const model::RayCluster& cluster, const Settings& settings) {
  const JsonView base = cluster.spec["headGroupSpec"]["headService"]["metadata"];
  Json service =
      owned_object("v1", "Service", head_service_name(cluster), base["labels"].text_map(), cluster.meta);
  set_labels(service, head_selector(cluster));
  set_annotations(service, base["annotations"].text_map());
  set_annotations(service, cluster.spec["headServiceAnnotations"].text_map());
  value_at(service, {"spec"}) = head_service_spec(cluster, settings);
  return service;
}

int64_t dashboard_service_port(const model::RayCluster& cluster, const Settings& settings) {
  const int64_t target = layout::dashboard_port(cluster.spec);
  const Json spec = head_service_spec(cluster, settings);
  const JsonView ports = JsonView(spec)["ports"];
  if (const auto named = ports.item_with("name", "dashboard")["port"].integer()) return *named;
  for (const JsonView port : ports.items()) {
    if (port["targetPort"].integer() == target) return port["port"].integer().value_or(target);
  }
  return target;
}

Json head_service_alias(const ObjectMeta& parent, const model::RayCluster& cluster,
                        const Settings& settings) {
  Json service = owned_object("v1", "Service", parent.ref.name + layout::kHeadServiceSuffix,
                              origin_labels(parent), parent);
  set_labels(service,
             {{label::kNodeType, "head"}, {label::kIdentifier, identifier(parent.ref.name, "head")}});
  set_annotations(service,
                  cluster.spec["headGroupSpec"]["headService"]["metadata"]["annotations"].text_map());
  Json spec = head_service_spec(cluster, settings);
  // The cluster's own head Service already holds any node port or cluster IP that the user chose.
  for (Json& port : array_at(spec, {"ports"})) object_at(port, {}).erase("nodePort");
  if (JsonView(spec)["clusterIP"].text() != "None") {
    for (const char* field : {"clusterIP", "clusterIPs"}) spec.get_object().erase(field);
  }
  value_at(service, {"spec"}) = std::move(spec);
  return service;
}

Json headless_worker_service(const model::RayCluster& cluster) {
  const std::string& name = cluster.meta.ref.name;
  Json service = owned_object("v1", "Service", name + layout::kHeadlessServiceSuffix,
                              {{label::kHeadlessService, name}}, cluster.meta);
  value_at(service, {"spec"}) =
      JsonObject{{"type", "ClusterIP"},
                 {"clusterIP", "None"},
                 {"publishNotReadyAddresses", true},
                 {"selector", JsonObject{{label::kCluster, name}, {label::kNodeType, "worker"}}}};
  return service;
}

Json serve_service(const model::RayCluster& cluster) { return plain_serve_service(cluster.meta, cluster); }

bool wants_serve_service(const model::RayCluster& cluster) {
  // A RayService's cluster does not get one here: the RayService needs that Service name for itself.
  return !is_made_for(model::kRayService, cluster.meta) &&
         to_lower(lookup(cluster.meta.annotations, "ray.io/enable-serve-service")) == "true";
}

Json stable_serve_service(const model::RayService& service, const model::RayCluster& cluster) {
  const JsonView base = service.spec["serveService"];
  Json plain = plain_serve_service(service.meta, cluster);
  value_at(plain, {"spec", "selector", label::kServe}) = "true";
  for (Json& port : array_at(plain, {"spec", "ports"})) {
    const JsonView own = base["spec"]["ports"].item_with("name", JsonView(port)["name"].text());
    if (!own.exists()) continue;
    const Json listens_on = JsonView(port)["port"].json();
    port = own.json();
    // Clients written in Go send 0 for an unset targetPort.
    if (own["port"].json() != listens_on && (!own["targetPort"].exists() || own["targetPort"].integer() == 0))
      value_at(port, {"targetPort"}) = listens_on;
  }
  if (!base["spec"]["ports"].items().empty() && std::ranges::none_of(head_ports(cluster), is_for_serve))
    value_at(plain, {"spec", "ports"}) = base["spec"]["ports"].items();

  Json result = JsonObject{{"spec", base["spec"].members()}};
  object_at(result, {"spec"}).erase("selector");
  set_labels(result, base["metadata"]["labels"].text_map());
  set_annotations(result, base["metadata"]["annotations"].text_map());
  merge_patch(result, plain);
  if (const std::string name = base["metadata"]["name"].text(); !name.empty())
    value_at(result, {"metadata", "name"}) = name;
  if (const std::string type = base["spec"]["type"].text(); !type.empty())
    value_at(result, {"spec", "type"}) = type;
  return result;
}

Json backend_serve_service(const model::RayCluster& cluster) {
  Json service = serve_service(cluster);
  set_labels(service, {{label::kOriginKind, std::string(model::kRayService)}});
  value_at(service, {"spec", "selector", label::kServe}) = "true";
  return service;
}

}  // namespace helio::render
