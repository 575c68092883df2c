#include "plan/core/own_object.h"

namespace helio::plan {

Patch guarded_patch(const ObjectMeta& meta, JsonPath path, Json value) {
  Json changes;
  value_at(changes, {"metadata", "resourceVersion"}) = meta.resource_version;
  value_at(changes, path) = std::move(value);
  return {meta.ref, std::move(changes)};
}

Action set_finalizer(const ObjectMeta& meta, std::string_view finalizer, bool wanted) {
  Strings finalizers = meta.finalizers;
  std::erase(finalizers, finalizer);
  if (wanted) finalizers.emplace_back(finalizer);
  return {.request = guarded_patch(meta, {"metadata", "finalizers"}, to_json(finalizers)),
          .sequence = "finalizer",
          .is_prerequisite = true};
}

}  // namespace helio::plan
