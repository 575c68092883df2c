#include "operator/mutation.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/kubernetes/object_meta.h"
#include "base/time.h"
#include "model/annotations.h"
#include "plan/core/controller.h"
#include "render/labels.h"
#include "render/service.h"

namespace helio::op {
namespace {

namespace label = render::label;

bool is_relied_on(std::string_view part, std::string_view key) {
  if (key.starts_with(annotation::kPrefix)) return true;
  if (part == "annotations") return key.starts_with("ray.io/");
  return std::ranges::count(label::kPlacing, key) + std::ranges::count(label::kSelecting, key) > 0;
}

bool has_lost_owner(JsonView sent, JsonView stored) {
  return !ControllerRef::of(sent).uid.empty() && ControllerRef::of(stored).uid.empty();
}

/// The hash does not depend on the order of an object's keys.
size_t hash_of(const Json& value, bool with_values) {
  constexpr size_t kPrime = 1'000'003;
  size_t hash = 0;
  if (value.is_object()) {
    for (const auto& member : value.get_object()) {
      if (member.key() != "resourceVersion")
        hash += (std::hash<std::string_view>()(member.key()) | 1U) *
                (hash_of(member.value(), with_values) + kPrime);
    }
  } else if (with_values && value.is_array()) {
    for (const Json& item : value.get_array()) hash = (hash * kPrime) + hash_of(item, with_values) + 1;
  } else if (with_values &&
             !(value.is_string() && value.get_string().ends_with('Z') && parse_time(value.get_string()))) {
    hash = std::hash<std::string>()(to_json_text(value));
  }
  return hash;
}

}  // namespace

Json restoring_patch(JsonView sent, JsonView stored) {
  Json patch;
  for (const std::string_view part : {"labels", "annotations"}) {
    for (const auto& member : sent["metadata"][part].members()) {
      if (stored["metadata"][part][member.key()].json() != member.value() && is_relied_on(part, member.key()))
        value_at(patch, {"metadata", part, member.key()}) = member.value();
    }
  }
  if (has_lost_owner(sent, stored)) {
    JsonArray& owners = array_at(patch, {"metadata", "ownerReferences"});
    owners = stored["metadata"]["ownerReferences"].items();
    owners.push_back(sent["metadata"]["ownerReferences"][0].json());
  }
  return patch;
}

std::string fatal_loss(JsonView sent, JsonView stored) {
  const std::string kind = sent["kind"].text();
  const plan::Controller* controller = plan::find_controller(kind);
  if (controller != nullptr && controller->needs_owner && has_lost_owner(sent, stored)) return "its owner";
  // Without it the object looks out of date for ever, and its owner would pile up replacements.
  if (sent["metadata"]["annotations"][render::kSpecHash].exists() &&
      sent["metadata"]["annotations"][render::kSpecHash].json() !=
          stored["metadata"]["annotations"][render::kSpecHash].json())
    return fmt::format("its annotation {}", render::kSpecHash);
  if (kind != "Pod") return "";
  for (const char* key : label::kPlacing) {
    const JsonView wanted = sent["metadata"]["labels"][key];
    if (wanted.exists() && stored["metadata"]["labels"][key].json() != wanted.json())
      return std::string("its label ") + key;
  }
  return "";
}

bool is_unplaced_pod(JsonView stored) {
  const JsonView labels = stored["metadata"]["labels"];
  return stored["kind"].text() == "Pod" &&
         !(labels[label::kCluster].exists() && labels[label::kNodeType].exists());
}

size_t hash_of_fields(const Json& patch) { return hash_of(patch, /*with_values=*/false); }

size_t hash_of_content(const Json& value) { return hash_of(value, /*with_values=*/true); }

}  // namespace helio::op
