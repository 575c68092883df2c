#include "base/kubernetes/object_meta.h"

#include <algorithm>

namespace helio {

ObjectRef ObjectRef::of(JsonView object) {
  const JsonView metadata = object["metadata"];
  return {.api_version = object["apiVersion"].text(),
          .kind = object["kind"].text(),
          .ns = metadata["namespace"].text(),
          .name = metadata["name"].text(),
          .uid = metadata["uid"].text()};
}

ControllerRef ControllerRef::of(JsonView object) {
  for (const JsonView owner : object["metadata"]["ownerReferences"].items()) {
    if (owner["controller"].is_true()) {
      return {.kind = owner["kind"].text(), .name = owner["name"].text(), .uid = owner["uid"].text()};
    }
  }
  return {};
}

ObjectMeta ObjectMeta::of(JsonView object) {
  const JsonView metadata = object["metadata"];
  return {.ref = ObjectRef::of(object),
          .resource_version = metadata["resourceVersion"].text(),
          .generation = metadata["generation"].integer().value_or(0),
          .labels = metadata["labels"].text_map(),
          .annotations = metadata["annotations"].text_map(),
          .finalizers = metadata["finalizers"].texts(),
          .controller = ControllerRef::of(object),
          .created_at = parse_time(metadata["creationTimestamp"].text()).value_or(Time()),
          .deleting = metadata["deletionTimestamp"].exists(),
          .deleted_at = parse_time(metadata["deletionTimestamp"].text()).value_or(Time())};
}

bool ObjectMeta::has_finalizer(std::string_view finalizer) const {
  return std::ranges::find(finalizers, finalizer) != finalizers.end();
}

}  // namespace helio
