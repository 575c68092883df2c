#include "render/service.h"

#include "model/annotations.h"
#include "render/network/services.h"
#include "render/object.h"
#include "render/pod/fingerprint.h"

namespace helio::render {

std::string stamped_hash(const model::ClusterSpec& spec, size_t groups) {
  Json shortened = spec.json;
  JsonArray& all = array_at(shortened, {"workerGroupSpecs"});
  all.resize(std::min(groups, all.size()));
  return cluster_hash(std::move(shortened));
}

StringMap spec_stamp(const model::ClusterSpec& spec) {
  Json counts = JsonObject();
  for (const JsonView group : spec["workerGroupSpecs"].items()) {
    for (const std::string_view field : {"replicas", "minReplicas", "maxReplicas", "priority", "suspend"}) {
      if (group[field].exists()) value_at(counts, {group["groupName"].text(), field}) = group[field].json();
    }
  }
  return {{kSpecHash, cluster_hash(spec.json)},
          {kGroupCount, std::to_string(spec.workers.size())},
          {kHashVersion, kOwnHashVersion},
          {annotation::kGivenCounts, to_json_text(counts)}};
}

Json service_cluster(const model::RayService& service, const std::string& name, bool starts_empty) {
  Json spec = service.spec.cluster.json;
  if (starts_empty) {
    for (Json& group : array_at(spec, {"workerGroupSpecs"})) object_at(group, {}).erase("replicas");
  }
  Json cluster = child_cluster(service.meta, name, std::move(spec));
  set_annotations(cluster, spec_stamp(service.spec.cluster));
  set_annotations(cluster, {{annotation::kServeProxy, service.spec.proxy().to_annotation()}});
  if (service.spec.cluster.suspended) set_annotations(cluster, {{annotation::kSuspendedByService, "true"}});
  return cluster;
}

std::vector<Json> stable_head_services(const model::RayService& service, const model::RayCluster& cluster,
                                       const Settings& settings) {
  std::vector<Json> services(1, head_service_alias(service.meta, cluster, settings));
  const std::string& named = service.spec.head_service_name;
  if (!named.empty() && named != ObjectRef::of(services.front()).name) {
    services.push_back(services.front());
    value_at(services.back(), {"metadata", "name"}) = named;
  }
  return services;
}

}  // namespace helio::render
