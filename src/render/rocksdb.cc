#include "render/rocksdb.h"

#include "render/object.h"
#include "render/pod/container.h"

namespace helio::render {
namespace {

JsonView storage_of(const model::RayCluster& cluster) {
  return cluster.spec["gcsFaultToleranceOptions"]["storage"];
}

/// A new disk belongs to root. Kubernetes gives it to `fsGroup`, and puts each container in that group.
void make_writable(Json& pod_spec) {
  constexpr int64_t kGroupOfRayImages = 100;
  const JsonView context = JsonView(pod_spec)["securityContext"];
  if (context["fsGroup"].exists()) return;
  const int64_t group = context["runAsGroup"].integer().value_or(kGroupOfRayImages);
  const std::string policy = context["fsGroupChangePolicy"].text_or("OnRootMismatch");
  value_at(pod_spec, {"securityContext", "fsGroup"}) = group;
  value_at(pod_spec, {"securityContext", "fsGroupChangePolicy"}) = policy;
}

}  // namespace

std::optional<Json> gcs_claim(const model::RayCluster& cluster) {
  const JsonView storage = storage_of(cluster);
  if (!cluster.spec.uses_rocksdb() || !storage["claimName"].text().empty()) return std::nullopt;
  Json claim = owned_object("v1", kClaim, cluster.meta.ref.name + kGcsClaimSuffix,
                            cluster_labels(cluster.meta), cluster.meta);
  if (storage["deletionPolicy"].text() == "Retain") object_at(claim, {"metadata"}).erase("ownerReferences");
  const Strings modes = storage["accessModes"].texts();
  value_at(claim, {"spec", "accessModes"}) = to_json(modes.empty() ? Strings{"ReadWriteOnce"} : modes);
  value_at(claim, {"spec", "resources", "requests", "storage"}) =
      storage["size"].exists() ? storage["size"].json() : Json("1Gi");
  copy_members(storage, {"storageClassName"}, value_at(claim, {"spec"}));
  return claim;
}

void add_rocksdb_settings(const model::RayCluster& cluster, const Settings& settings, Json& container,
                          Json& pod_spec) {
  const JsonView storage = storage_of(cluster);
  add_variables(container, {{"RAY_gcs_storage", "rocksdb"}, {"RAY_gcs_storage_path", model::kGcsFolder}});
  if (mount(container, model::kGcsVolume, model::kGcsFolder) && !storage["subPath"].text().empty())
    copy_members(storage, {"subPath"}, array_at(container, {"volumeMounts"}).back());
  const std::string claim = storage["claimName"].text_or(cluster.meta.ref.name + kGcsClaimSuffix);
  add_volume(pod_spec,
             {{"name", model::kGcsVolume}, {"persistentVolumeClaim", JsonObject{{"claimName", claim}}}});
  // OpenShift assigns a group from the namespace's range, and refuses any other.
  if (!settings.use_routes) make_writable(pod_spec);
}

}  // namespace helio::render
