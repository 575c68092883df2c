#include "render/pool.h"

#include <algorithm>

#include <fmt/core.h>

#include "model/kinds.h"
#include "render/fingerprint.h"
#include "render/job.h"
#include "render/object.h"
#include "render/pod.h"

namespace helio::render {
namespace {

std::vector<Json> one_pod_of_each_group(const model::RayJob& job, const Settings& settings) {
  const auto cluster = model::RayCluster::from(job_cluster(job, settings));
  std::vector<Json> pods;
  for (const model::GroupSpec* group : cluster.spec.groups())
    pods.push_back(ray_pod(cluster, {group, 0, 0}, "replica", settings));
  return pods;
}

}  // namespace

Json spare_cluster(const model::RayClusterPool& pool, std::string_view suffix) {
  const std::string& name = pool.meta.ref.name;
  Json cluster = owned_object(model::kRayApiVersion, model::kRayCluster, fmt::format("{}-{}", name, suffix),
                              {{kPool, name}}, pool.meta);
  set_annotations(cluster, {{kPoolTemplate, spec_hash(pool.cluster.json)}});
  value_at(cluster, {"spec"}) = pool.cluster.json;
  return cluster;
}

bool is_up_to_date(const model::RayCluster& spare, const model::RayClusterPool& pool) {
  const std::string wanted = spec_hash(pool.cluster.json);
  // The autoscaler edits the counts.
  const bool is_unedited = pool.cluster.autoscaling ? recreate_hash(spare.spec) == recreate_hash(pool.cluster)
                                                    : spec_hash(spare.spec.json) == wanted;
  return is_unedited && lookup(spare.meta.annotations, kPoolTemplate) == wanted;
}

bool suits(const model::RayClusterPool& pool, const model::RayJob& job, const Settings& settings) {
  const Json wanted = job_cluster(job, settings);
  if (spec_hash(JsonView(wanted)["spec"]) != spec_hash(pool.cluster.json)) return false;
  model::RayJob plain = job;
  plain.meta.labels.clear();
  plain.meta.annotations.clear();
  return one_pod_of_each_group(job, settings) == one_pod_of_each_group(plain, settings);
}

Json claim(const model::RayCluster& spare, const model::RayJob& job, const Settings& settings) {
  const Json own = job_cluster(job, settings);
  Json changes;
  for (const char* field : {"labels", "annotations", "ownerReferences"}) {
    if (const JsonView value = JsonView(own)["metadata"][field]; value.exists())
      value_at(changes, {"metadata", field}) = value.json();
  }
  value_at(changes, {"metadata", "resourceVersion"}) = spare.meta.resource_version;
  value_at(changes, {"metadata", "labels", kPool}) = nullptr;
  value_at(changes, {"metadata", "annotations", kPoolTemplate}) = nullptr;
  set_annotations(changes, {{kClaimedFrom, spare.meta.controller.name}});
  return changes;
}

}  // namespace helio::render
