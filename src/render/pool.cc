#include "render/pool.h"

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/kinds.h"
#include "render/job/job.h"
#include "render/object.h"
#include "render/pod/fingerprint.h"
#include "render/pod/pod.h"

namespace helio::render {
namespace {

std::vector<Json> one_pod_of_each_group(const model::RayJob& job, const Settings& settings) {
  const auto cluster = model::RayCluster::from(job_cluster(job, settings));
  std::vector<Json> pods;
  for (const model::GroupSpec* group : cluster.spec.groups())
    pods.push_back(ray_pod(cluster, {group, 0, 0}, "replica", settings));
  return pods;
}

/// Raises `minReplicas`, or the autoscaler would remove an idle spare's workers before a job claims it.
Json spec_of_spare(const model::ClusterSpec& wanted) {
  Json spec = wanted.json;
  for (size_t i = 0; wanted.autoscaling && i < wanted.workers.size(); ++i)
    value_at(array_at(spec, {"workerGroupSpecs"}).at(i), {"minReplicas"}) =
        wanted.workers[i].desired_replicas();
  return spec;
}

/// Hashes a spare's spec without the fields that the autoscaler edits.
std::string hash_of_spare(Json spec) {
  if (!JsonView(spec)["enableInTreeAutoscaling"].is_true()) return spec_hash(spec);
  for (Json& group : array_at(spec, {"workerGroupSpecs"})) {
    for (const char* field : {"replicas", "scaleStrategy"}) object_at(group, {}).erase(field);
  }
  return spec_hash(spec);
}

}  // namespace

Json spare_cluster(const model::RayClusterPool& pool, std::string_view suffix) {
  const std::string& name = pool.meta.ref.name;
  Json cluster = owned_object(model::kRayApiVersion, model::kRayCluster, fmt::format("{}-{}", name, suffix),
                              {{kPool, name}}, pool.meta);
  set_annotations(cluster, {{annotation::kPoolTemplate, spec_hash(pool.cluster.json)}});
  if (const std::string owner = lookup(pool.meta.annotations, annotation::kOwner); !owner.empty())
    set_annotations(cluster, {{annotation::kOwner, owner}});
  value_at(cluster, {"spec"}) = spec_of_spare(pool.cluster);
  return cluster;
}

bool is_up_to_date(const model::RayCluster& spare, const model::RayClusterPool& pool) {
  // Generation 1 counts as unedited: if a webhook or CRD changed it on creation, it would change any spare.
  const bool is_unedited = spare.meta.generation == 1 ||
                           hash_of_spare(spare.spec.json) == hash_of_spare(spec_of_spare(pool.cluster));
  return is_unedited &&
         lookup(spare.meta.annotations, annotation::kPoolTemplate) == spec_hash(pool.cluster.json);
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
  copy_members(JsonView(own)["metadata"], {"labels", "annotations", "ownerReferences"},
               value_at(changes, {"metadata"}));
  if (spare.spec.autoscaling)
    value_at(changes, {"spec", "workerGroupSpecs"}) = JsonView(own)["spec"]["workerGroupSpecs"].json();
  value_at(changes, {"metadata", "resourceVersion"}) = spare.meta.resource_version;
  value_at(changes, {"metadata", "labels", kPool}) = nullptr;
  value_at(changes, {"metadata", "annotations", annotation::kPoolTemplate}) = nullptr;
  if (spare.meta.annotations.contains(annotation::kOwner) &&
      !job.meta.annotations.contains(annotation::kOwner))
    value_at(changes, {"metadata", "annotations", annotation::kOwner}) = nullptr;
  set_annotations(changes, {{annotation::kClaimedFrom, spare.meta.controller.name}});
  return changes;
}

}  // namespace helio::render
