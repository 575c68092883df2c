#include "render/object.h"

#include <algorithm>
#include <set>

#include "model/annotations.h"
#include "model/kinds.h"
#include "render/labels.h"

namespace helio::render {

Json owned_object(std::string_view api_version, std::string_view kind, const std::string& name,
                  const StringMap& labels, const ObjectMeta& owner) {
  Json object = JsonObject{{"apiVersion", api_version}, {"kind", kind}};
  if (!name.empty()) value_at(object, {"metadata", "name"}) = name;
  value_at(object, {"metadata", "namespace"}) = owner.ref.ns;
  set_labels(object, labels);
  if (!owner.ref.uid.empty()) {
    array_at(object, {"metadata", "ownerReferences"})
        .emplace_back(
            JsonObject{{"apiVersion", owner.ref.api_version == model::kOwnApiVersion ? model::kOwnApiVersion
                                                                                     : model::kRayApiVersion},
                       {"kind", owner.ref.kind},
                       {"name", owner.ref.name},
                       {"uid", owner.ref.uid},
                       {"controller", true},
                       {"blockOwnerDeletion", true}});
  }
  return object;
}

void set_labels(Json& object, const StringMap& labels) {
  for (const auto& [key, value] : labels) value_at(object, {"metadata", "labels", key}) = value;
}

void set_annotations(Json& object, const StringMap& annotations) {
  for (const auto& [key, value] : annotations) value_at(object, {"metadata", "annotations", key}) = value;
}

StringMap cluster_labels(const ObjectMeta& cluster) {
  return {{label::kCluster, cluster.ref.name},
          {label::kAppName, label::kAppNameValue},
          {label::kCreatedBy, label::kCreatedByValue}};
}

StringMap origin_labels(const ObjectMeta& origin) {
  return {{label::kOriginName, origin.ref.name}, {label::kOriginKind, origin.ref.kind}};
}

bool is_made_for(std::string_view kind, const ObjectMeta& cluster) {
  // Check the owner too, because a webhook may have removed the label.
  return lookup(cluster.labels, label::kOriginKind) == kind || cluster.controller.kind == kind;
}

Json child_cluster(const ObjectMeta& parent, const std::string& name, Json spec) {
  Json cluster = owned_object(model::kRayApiVersion, model::kRayCluster, name, parent.labels, parent);
  set_labels(cluster, origin_labels(parent));
  StringMap annotations = parent.annotations;
  annotations.erase(kLastApplied);
  set_annotations(cluster, annotations);
  value_at(cluster, {"spec"}) = std::move(spec);
  return cluster;
}

void record_managed_keys(Json& object) {
  static const std::set<std::string_view> always_compared = {
      "selector",     "ports", "type", "clusterIP", "publishNotReadyAddresses",
      "minResources", "rules", "to",   "port",      "wildcardPolicy"};
  const JsonView view = object;
  Strings keys;
  for (const auto& [key, value] : view["metadata"]["annotations"].text_map())
    keys.push_back("annotations/" + key);
  for (const auto& [key, value] : view["metadata"]["labels"].text_map()) {
    if (!key.starts_with("ray.io/") && key != label::kAppName && key != label::kCreatedBy)
      keys.push_back("labels/" + key);
  }
  for (const auto& member : view["spec"].members()) {
    if (!always_compared.contains(member.key())) keys.push_back("spec/" + std::string(member.key()));
  }
  std::ranges::sort(keys);
  if (!keys.empty()) set_annotations(object, {{annotation::kManagedKeys, join(keys, ",")}});
}

}  // namespace helio::render
