#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "layout/service_names.h"
#include "plan/core/owned_resources.h"
#include "plan/service/policies.h"
#include "render/network/routes.h"
#include "render/network/services.h"
#include "render/service.h"

namespace helio::plan {
namespace {

/// The kinds and names of the resources that the service should have.
using Names = std::set<std::pair<std::string, std::string>>;

/// The cached copy of a resource. Null unless the RayService owns it.
const ResourceView* live_copy(const ServicePass& pass, const ObjectRef& ref) {
  const ResourceView* found = pass.inputs.observed.resource(ref);
  return found != nullptr && found->belongs_to(pass.service.meta) ? found : nullptr;
}

const ResourceView* serve_service_of(const ServicePass& pass) {
  const model::RayService& service = pass.service;
  const std::string name = service.spec["serveService"]["metadata"]["name"].text_or(
      service.meta.ref.name + layout::kServeServiceSuffix);
  return live_copy(pass, {"v1", "Service", service.meta.ref.ns, name});
}

SyncState keep(ServicePass& pass, Json object, Names& names, bool carries_requests) {
  const ObjectRef ref = ObjectRef::of(object);
  names.emplace(ref.kind, ref.name);
  const SyncState sync_state = keep_object(pass.service.meta, std::move(object), pass.inputs, pass.plan);
  if (sync_state == SyncState::kTaken && carries_requests)
    pass.obstacle = fmt::format("{} {} belongs to something else; rename or delete it", ref.kind, ref.name);
  return sync_state;
}

SyncState keep_serve_service(ServicePass& pass, const model::RayCluster& cluster, Names& names) {
  Json wanted = render::stable_serve_service(pass.service, cluster);
  if (const ResourceView* existing = serve_service_of(pass)) {
    const Json content = parse_json(existing->content);
    const JsonView live = JsonView(content)["spec"];
    // Changing the cluster IP would need a new Service, and requests would be lost in between.
    for (const char* field : {"clusterIP", "clusterIPs"}) {
      if (JsonView(wanted)["spec"][field].exists() || existing->cluster_ip == "None")
        value_at(wanted, {"spec", field}) = live[field].json();
    }
    // The spec's ports may be those of the next cluster.
    const bool is_leaving = &cluster == pass.active.cluster && !pass.active.is_current && pass.upgrades();
    if (is_leaving && existing->selected_cluster == cluster.meta.ref.name) {
      value_at(wanted, {"spec", "ports"}) = live["ports"].items();
      value_at(wanted, {"spec", "type"}) = live["type"].text_or("ClusterIP");
    }
  }
  return keep(pass, std::move(wanted), names, true);
}

void keep_head_services(ServicePass& pass, const model::RayCluster& cluster, Names& names) {
  const PodView* head = (&cluster == pass.active.cluster ? pass.active : pass.pending).pods.head();
  for (Json& service : render::stable_head_services(pass.service, cluster, pass.inputs.settings.render)) {
    if (head != nullptr) select_running_head(*head, service);
    keep(pass, std::move(service), names, false);
  }
}

void discard_the_rest(ServicePass& pass, const Names& names) {
  for (const ResourceView* object : pass.inputs.observed.resources_of(pass.service.meta.ref)) {
    const ObjectRef& ref = object->ref;
    const bool is_our_kind = ref.kind == "Service" || ref.kind == "Gateway" || ref.kind == "HTTPRoute";
    if (is_our_kind && !object->deleting && !names.contains({ref.kind, ref.name}))
      pass.plan.actions.push_back({Delete{ref}, ref.kind, ref.name, "the spec does not ask for it"});
  }
}

/// Returns whether the Gateway is in effect. One that `gatewayRef` names is not even read, since the operator
/// may have no rights in its namespace: the route's status tells all that matters.
bool keep_gateway(ServicePass& pass, Names& names) {
  if (const JsonView ref = pass.service.spec.steps.gateway_ref; ref.exists()) {
    if (ref["namespace"].text_or(pass.service.meta.ref.ns) == pass.service.meta.ref.ns)
      names.emplace("Gateway", ref["name"].text());
    return true;
  }
  const Json gateway = render::gateway(pass.service);
  keep(pass, gateway, names, true);
  const ResourceView* live = live_copy(pass, ObjectRef::of(gateway));
  return live != nullptr && live->is_in_effect;
}

void report_unattached(ServicePass& pass, const ResourceView& route) {
  constexpr Duration kTimeForController = 10s;
  if (!route.trouble) return;
  // An edit of gatewayRef updates the status, so this gives the controller time after that too.
  const model::ServiceStatus& stored = pass.service.status;
  const Time since = std::max(route.created_at, stored.last_update_time.value_or(Time()));
  if (!stored.conditions.has_reason(model::kReady, kNoGateway) && !pass.reached(since + kTimeForController))
    return;
  pass.obstacle = route.trouble->message;
  pass.is_cut_off = true;
  const model::Condition* ready = pass.service.status.conditions.find(model::kReady);
  if (ready == nullptr || ready->message != pass.obstacle) pass.warn(route.trouble->reason, pass.obstacle);
}

int64_t weight_in(const ResourceView& route, const std::string& cluster) {
  const Json content = parse_json(route.content);
  const JsonView backend = JsonView(content)["spec"]["rules"][0]["backendRefs"].item_with(
      "name", cluster + layout::kServeServiceSuffix);
  return backend["weight"].integer().value_or(0);
}

}  // namespace

std::string selected_cluster(const ServicePass& pass) {
  const ResourceView* service = serve_service_of(pass);
  return service != nullptr ? service->selected_cluster : "";
}

bool gets_requests(const ServicePass& pass, const std::string& cluster) {
  return selected_cluster(pass) == cluster ||
         std::ranges::any_of(
             pass.inputs.observed.resources_of(pass.service.meta.ref), [&](const ResourceView* one) {
               return one->ref.kind == "HTTPRoute" ? weight_in(*one, cluster) > 0
                                                   : !one->leads_to_head && one->selected_cluster == cluster;
             });
}

void send_requests_to(ServicePass& pass, const model::RayCluster& cluster) {
  Names names;
  const SyncState sync_state = keep_serve_service(pass, cluster, names);
  keep_head_services(pass, cluster, names);
  if (sync_state == SyncState::kAsWanted) discard_the_rest(pass, names);
}

Split split_requests(ServicePass& pass, const model::RayCluster& active) {
  std::vector<render::Backend> backends;
  for (const Member* member : {&pass.active, &pass.pending}) {
    if (member->cluster == nullptr) continue;
    backends.push_back({member->cluster, member->status.traffic.value_or(0)});
    Json service = render::backend_serve_service(*member->cluster);
    if (pass.inputs.observed.resource(ObjectRef::of(service)) == nullptr)
      pass.plan.actions.push_back(
          {.request = Create{std::move(service)}, .subject = "Service", .is_prerequisite = true});
  }
  const Json route = render::http_route(pass.service, backends);
  Names names;
  const ResourceView* live_route = live_copy(pass, ObjectRef::of(route));
  const bool gateway_is_up = keep_gateway(pass, names);
  // After a switch to gatewayRef, our own Gateway keeps its address until the other has taken the route.
  const std::string own = ObjectRef::of(render::gateway(pass.service)).name;
  if (live_route != nullptr &&
      (live_route->trouble || contains(live_route->content, to_json_text(Json(own)))))
    names.emplace("Gateway", own);
  keep(pass, route, names, true);
  keep_head_services(pass, active, names);
  // Clients may still use the Service from before the strategy was incremental.
  if (serve_service_of(pass) != nullptr)
    keep_serve_service(pass, *std::ranges::max(backends, {}, &render::Backend::weight).cluster, names);
  discard_the_rest(pass, names);

  if (live_route != nullptr && !pass.service.spec.steps.gateway_ref.is_null())
    report_unattached(pass, *live_route);
  const bool is_written = std::ranges::all_of(backends, [&](const render::Backend& one) {
    return live_route != nullptr && weight_in(*live_route, one.cluster->meta.ref.name) == one.weight;
  });
  return {is_written, is_written && gateway_is_up && live_route->is_in_effect};
}

}  // namespace helio::plan
