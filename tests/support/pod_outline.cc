#include "support/pod_outline.h"

#include "kube/protobuf/kinds.h"

namespace helio::testing {
namespace {

using kube::protobuf::Field;

JsonObject only(kube::protobuf::Fields fields, JsonView object, std::set<const Field*>* seen) {
  JsonObject kept;
  for (const Field& field : fields) {
    const JsonView value = object[field.name];
    if (field.type == Field::Type::kInline) {
      for (const auto& member : only(field.fields, object, seen)) kept[member.key()] = member.value();
    }
    if (!value.exists() || value.json() == "" || value.json() == false) continue;
    if (seen != nullptr) seen->insert(&field);
    if (field.type == Field::Type::kMessage) {
      kept[field.name] = only(field.fields, value, seen);
    } else if (field.type == Field::Type::kMessages) {
      JsonArray& items = kept[field.name].emplace_array();
      for (const Json& item : value.items()) items.push_back(only(field.fields, item, seen));
    } else {
      kept[field.name] = value.json();
    }
  }
  return kept;
}

}  // namespace

Json outline_of(JsonView pod, std::set<const Field*>* seen) {
  Json outline = only(kube::protobuf::fields_of("Pod"), pod, seen);
  copy_members(pod, {"apiVersion", "kind"}, outline);
  return outline;
}

}  // namespace helio::testing
