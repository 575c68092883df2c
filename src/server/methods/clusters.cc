#include "os/event_loop.h"
#include "server/convert/cluster_spec.h"
#include "server/convert/objects.h"
#include "server/methods/events.h"

namespace helio::server {
namespace {

using model::kRayCluster;

proto::Cluster message_of(JsonView object) {
  const JsonView metadata = object["metadata"];
  proto::Cluster cluster;
  read_metadata(object, cluster);
  cluster.set_allocated_deleted_at(new_timestamp(metadata["deletionTimestamp"]));
  cluster.set_version(metadata["labels"][kVersionLabel].text());
  proto::Cluster::Environment environment = proto::Cluster::DEV;
  if (proto::Cluster::Environment_Parse(metadata["labels"][kEnvironmentLabel].text(), &environment))
    cluster.set_environment(environment);
  copy_texts(metadata["annotations"], *cluster.mutable_annotations());
  read_cluster_spec(object["spec"], *cluster.mutable_cluster_spec());
  cluster.set_cluster_state(object["status"]["state"].text());
  copy_texts(object["status"]["endpoints"], *cluster.mutable_service_endpoint());
  return cluster;
}

void add_events(Events& events, const ObjectRef& ref, proto::Cluster& cluster) {
  for (proto::ClusterEvent& event : events.take(ref)) *cluster.add_events() = std::move(event);
}

Json ray_cluster_of(const proto::CreateClusterRequest& request, const FieldPath& path) {
  require(request.has_cluster(), path);
  const proto::Cluster& cluster = request.cluster();
  Json object = new_object(kRayCluster, request.namespace_(), cluster, path);
  check_label_value(cluster.version(), path / "version");
  JsonObject& labels = object_at(object, {"metadata", "labels"});
  labels[kClusterNameLabel] = cluster.name();
  labels[kVersionLabel] = cluster.version();
  labels[kEnvironmentLabel] = proto::Cluster::Environment_Name(cluster.environment());
  StringMap annotations = sorted(cluster.annotations());
  annotations[kCreatedAnnotation] = time_stamp();
  value_at(object, {"metadata", "annotations"}) = to_json(annotations);
  require(cluster.has_cluster_spec(), path / "cluster_spec");
  value_at(object, {"spec"}) = cluster_spec_of(
      cluster.cluster_spec(), {.path = path,
                               .version = cluster.version(),
                               .variables = variables_in(cluster.envs(), path / "envs"),
                               .serves = lookup(annotations, "ray.io/enable-serve-service") == "true"});
  return object;
}

Task<proto::Cluster> create(Call& call, const proto::CreateClusterRequest& request) {
  const FieldPath path = FieldPath() / "cluster";
  Json object = ray_cluster_of(request, path);
  Json& spec = value_at(object, {"spec"});
  co_await apply_templates(call, request.namespace_(), request.cluster().cluster_spec(),
                           path / "cluster_spec", spec);
  validate(call, object);
  const Json created = co_await create_object(call, std::move(object));
  co_return message_of(created);
}

Task<proto::Cluster> get(Call& call, const proto::GetClusterRequest& request) {
  const Json object =
      co_await fetch_object(call, named_by(kRayCluster, request.namespace_(), request.name()));
  const ObjectRef ref = ObjectRef::of(object);
  Events events;
  co_await events.load(call, ref);
  proto::Cluster cluster = message_of(object);
  add_events(events, ref, cluster);
  co_return cluster;
}

template <class Reply>
Task<Reply> list_page(Call& call, Page page) {
  page.check();
  Reply reply;
  std::vector<ObjectRef> refs;
  const kube::ListReceiver receiver = receiver_into(*reply.mutable_clusters(), message_of, &refs);
  Events events;
  const ObjectRef any{"", std::string(kRayCluster), page.ns.value_or(""), ""};
  co_await os::both(list_objects(call, page, receiver, *reply.mutable_continue_()), events.load(call, any));
  for (size_t i = 0; i < refs.size(); ++i)
    add_events(events, refs[i], *reply.mutable_clusters(static_cast<int>(i)));
  co_return reply;
}

Task<proto::ListClustersResponse> list(Call& call, const proto::ListClustersRequest& request) {
  return list_page<proto::ListClustersResponse>(
      call, {kRayCluster, request.namespace_(), request.continue_(), request.limit()});
}

Task<proto::ListAllClustersResponse> list_all(Call& call, const proto::ListAllClustersRequest& request) {
  return list_page<proto::ListAllClustersResponse>(
      call, {kRayCluster, std::nullopt, request.continue_(), request.limit()});
}

}  // namespace

void add_cluster_methods(Methods& methods) {
  const std::string collection = "/apis/v1/namespaces/{namespace}/clusters";
  methods.emplace_back("POST", collection, create);
  methods.emplace_back("GET", collection + "/{name}", get);
  methods.emplace_back("GET", collection, list);
  methods.emplace_back("GET", "/apis/v1/clusters", list_all);
  methods.emplace_back("DELETE", collection + "/{name}",
                       remove_object<kRayCluster, proto::DeleteClusterRequest>);
}

}  // namespace helio::server
