#include "os/event_loop.h"
#include "proto/service.pb.h"
#include "server/convert/cluster_spec.h"
#include "server/convert/objects.h"
#include "server/methods/events.h"

namespace helio::server {
namespace {

using model::kRayService;

constexpr const char* kServiceThreshold = "serviceUnhealthySecondThreshold";
constexpr const char* kDeploymentThreshold = "deploymentUnhealthySecondThreshold";

void read_application(JsonView stored, proto::ServeApplicationStatus& application) {
  application.set_status(stored["status"].text());
  application.set_message(stored["message"].text());
  for (const auto& member : stored["serveDeploymentStatuses"].members()) {
    proto::ServeDeploymentStatus& deployment = *application.add_serve_deployment_status();
    deployment.set_deployment_name(member.key_c_str());
    deployment.set_status(JsonView(member.value())["status"].text());
    deployment.set_message(JsonView(member.value())["message"].text());
  }
}

proto::RayService message_of(JsonView object) {
  const JsonView spec = object["spec"];
  proto::RayService service;
  read_metadata(object, service);
  service.set_allocated_delete_at(new_timestamp(object["metadata"]["deletionTimestamp"]));
  service.set_version(spec["rayClusterConfig"]["rayVersion"].text());
  service.set_serve_config_v2(spec["serveConfigV2"].text());
  service.set_service_unhealthy_second_threshold(int32_in(spec[kServiceThreshold]));
  service.set_deployment_unhealthy_second_threshold(int32_in(spec[kDeploymentThreshold]));
  read_cluster_spec(spec["rayClusterConfig"], *service.mutable_cluster_spec());
  const JsonView active = object["status"]["activeServiceStatus"];
  proto::RayServiceStatus& status = *service.mutable_ray_service_status();
  status.set_ray_cluster_name(active["rayClusterName"].text());
  status.set_ray_cluster_state(active["rayClusterStatus"]["state"].text());
  copy_texts(active["rayClusterStatus"]["endpoints"], *status.mutable_service_endpoint());
  for (const auto& member : active["applicationStatuses"].members()) {
    proto::ServeApplicationStatus& application = *status.add_serve_application_status();
    application.set_name(member.key_c_str());
    read_application(member.value(), application);
  }
  return service;
}

/// The events about RayServices and about their clusters.
class ServiceEvents {
 public:
  /// An empty name matches all objects.
  Task<> load(Call& call, const std::string& ns, const std::string& service, const std::string& cluster) {
    Task<> own = of_services_.load(call, {"", std::string(kRayService), ns, service});
    if (!service.empty() && cluster.empty()) return own;
    return os::both(std::move(own),
                    of_clusters_.load(call, {"", std::string(model::kRayCluster), ns, cluster}));
  }

  void add_to(const ObjectRef& ref, proto::RayService& service) {
    proto::RayServiceStatus& status = *service.mutable_ray_service_status();
    for (const auto& events :
         {of_services_.take(ref), of_clusters_.take({"", "", ref.ns, status.ray_cluster_name()})}) {
      // The two event message types have the same fields, so convert by serializing.
      for (const proto::ClusterEvent& event : events)
        status.add_ray_service_events()->ParseFromString(event.SerializeAsString());
    }
  }

 private:
  Events of_services_;
  Events of_clusters_;
};

Task<proto::RayService> with_events(Call& call, const Json& object) {
  const ObjectRef ref = ObjectRef::of(object);
  proto::RayService service = message_of(object);
  ServiceEvents events;
  co_await events.load(call, ref.ns, ref.name, service.ray_service_status().ray_cluster_name());
  events.add_to(ref, service);
  co_return service;
}

template <class Request>
Task<Json> ray_service_of(Call& call, const Request& request) {
  const FieldPath path = FieldPath() / "service";
  require(request.has_service(), path);
  const proto::RayService& service = request.service();
  Json object = new_object(kRayService, request.namespace_(), service, path);
  require(service.has_cluster_spec(), path / "cluster_spec");
  require(service.serve_config_v2(), path / "serve_config_V2");
  value_at(object, {"spec", "serveConfigV2"}) = service.serve_config_v2();
  set_if_any(object, {"spec", kServiceThreshold}, std::max(0, service.service_unhealthy_second_threshold()));
  set_if_any(object, {"spec", kDeploymentThreshold},
             std::max(0, service.deployment_unhealthy_second_threshold()));
  Json& cluster = value_at(object, {"spec", "rayClusterConfig"});
  cluster =
      cluster_spec_of(service.cluster_spec(), {.path = path, .version = service.version(), .serves = true});
  co_await apply_templates(call, request.namespace_(), service.cluster_spec(), path / "cluster_spec",
                           cluster);
  co_return object;
}

Task<proto::RayService> create(Call& call, const proto::CreateRayServiceRequest& request) {
  Json object = co_await ray_service_of(call, request);
  value_at(object, {"metadata", "annotations", kCreatedAnnotation}) = time_stamp();
  validate(call, object);
  const Json created = co_await create_object(call, std::move(object));
  co_return message_of(created);
}

Task<proto::RayService> update(Call& call, const proto::UpdateRayServiceRequest& request) {
  const ObjectRef ref = named_by(kRayService, request.namespace_(), request.name());
  const Json wanted = co_await ray_service_of(call, request);
  if (request.service().name() != ref.name)
    refuse(FieldPath() / "service" / "name",
           fmt::format("it is {:?}, but the request is for {:?}", request.service().name(), ref.name));
  const std::function<void(Json&)> edit = [&](Json& stored) {
    for (const char* field : {kServiceThreshold, kDeploymentThreshold})
      object_at(stored, {"spec"}).erase(field);
    for (const std::string& field : cluster_spec_fields())
      object_at(stored, {"spec", "rayClusterConfig"}).erase(field);
    merge_patch(stored, wanted);
    value_at(stored, {"metadata", "annotations", kUpdatedAnnotation}) = time_stamp();
    call.warnings.clear();
    validate(call, stored);
  };
  const Json updated = co_await update_object(call, ref, edit);
  try {
    co_return co_await with_events(call, updated);
  } catch (const Error& error) {
    call.warnings.push_back(fmt::format("it is updated, but its events are left out: {}", error.what()));
  }
  co_return message_of(updated);
}

Task<proto::RayService> get(Call& call, const proto::GetRayServiceRequest& request) {
  const Json object =
      co_await fetch_object(call, named_by(kRayService, request.namespace_(), request.name()));
  co_return co_await with_events(call, object);
}

template <class Reply, class Request>
Task<Reply> list_page(Call& call, std::optional<std::string> ns, const Request& request) {
  const Page page{kRayService, ns, request.page_token(), request.page_size(), "page_token", "page_size"};
  page.check();
  Reply reply;
  std::vector<ObjectRef> refs;
  const kube::ListReceiver receiver = receiver_into(*reply.mutable_services(), message_of, &refs);
  ServiceEvents events;
  co_await os::both(list_objects(call, page, receiver, *reply.mutable_next_page_token()),
                    events.load(call, ns.value_or(""), "", ""));
  for (size_t i = 0; i < refs.size(); ++i)
    events.add_to(refs[i], *reply.mutable_services(static_cast<int>(i)));
  co_return reply;
}

Task<proto::ListRayServicesResponse> list(Call& call, const proto::ListRayServicesRequest& request) {
  return list_page<proto::ListRayServicesResponse>(call, request.namespace_(), request);
}

Task<proto::ListAllRayServicesResponse> list_all(Call& call,
                                                 const proto::ListAllRayServicesRequest& request) {
  return list_page<proto::ListAllRayServicesResponse>(call, std::nullopt, request);
}

}  // namespace

void add_service_methods(Methods& methods) {
  const std::string collection = "/apis/v1/namespaces/{namespace}/services";
  methods.emplace_back("POST", collection, create);
  methods.emplace_back("PUT", collection + "/{name}", update);
  methods.emplace_back("GET", collection + "/{name}", get);
  methods.emplace_back("GET", collection, list);
  methods.emplace_back("GET", "/apis/v1/services", list_all);
  methods.emplace_back("DELETE", collection + "/{name}",
                       remove_object<kRayService, proto::DeleteRayServiceRequest>);
}

}  // namespace helio::server
