#include "preview/fields.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/document.h"
#include "model/annotations.h"
#include "render/object.h"

namespace helio::preview {
namespace {

using Changes = std::vector<FieldChange>;

void compare(JsonView before, JsonView after, const std::string& path, Changes& changes);

/// The items by their names, or by their places if some have no name of their own.
std::vector<std::pair<std::string, JsonView>> items_of(JsonView list) {
  std::vector<std::pair<std::string, JsonView>> items;
  std::set<std::string> names;
  for (const JsonView item : list.items()) {
    items.emplace_back(item["groupName"].text_or(item["name"].text()), item);
    names.insert(items.back().first);
  }
  const bool are_named = names.size() == items.size() && !names.contains("");
  for (size_t i = 0; !are_named && i < items.size(); ++i) items[i].first = std::to_string(i);
  return items;
}

void compare_lists(JsonView before, JsonView after, const std::string& path, Changes& changes) {
  const size_t known = changes.size();
  const auto earlier = items_of(before);
  std::map<std::string, JsonView> left(earlier.begin(), earlier.end());
  for (const auto& [name, item] : items_of(after)) {
    const auto match = left.extract(name);
    compare(match ? match.mapped() : JsonView(), item, fmt::format("{}[{}]", path, name), changes);
  }
  for (const auto& [name, item] : left)
    changes.push_back({fmt::format("{}[{}]", path, name), item.json(), nullptr});
  // Only the order differs.
  if (changes.size() == known) changes.push_back({path, before.json(), after.json()});
}

void compare(JsonView before, JsonView after, const std::string& path, Changes& changes) {
  if (before.json() == after.json()) return;
  const auto is_map = [](JsonView value) { return value.json().is_object(); };
  // A map that is added or removed is shown field by field, and an item of a list as a whole.
  const bool is_whole_map =
      !path.ends_with(']') && ((is_map(before) && !after.exists()) || (!before.exists() && is_map(after)));
  if (is_whole_map || (is_map(before) && is_map(after))) {
    for (const auto& member : after.members())
      compare(before[member.key()], member.value(), path + "." + std::string(member.key()), changes);
    for (const auto& member : before.members()) {
      if (!after.members().contains(member.key()))
        compare(member.value(), {}, path + "." + std::string(member.key()), changes);
    }
    return;
  }
  if (before.json().is_array() && after.json().is_array()) {
    compare_lists(before, after, path, changes);
    return;
  }
  const size_t known = changes.size();
  if (before.exists() && after.exists() &&
      (path.ends_with(".serveConfigV2") || path.ends_with(".runtimeEnvYAML")))
    compare(parsed_or_null(parse_yaml_field, before.text()), parsed_or_null(parse_yaml_field, after.text()),
            path + ":", changes);
  if (changes.size() == known) changes.push_back({path, before.json(), after.json()});
}

/// Turns an entry of `managedFields` into an object that has those fields.
Json shape_of(JsonView owned) {
  JsonObject shape;
  for (const auto& member : owned.members()) {
    if (member.key().starts_with("f:")) shape[member.key().substr(2)] = shape_of(member.value());
  }
  return shape.empty() ? Json(true) : Json(std::move(shape));
}

bool holds_state(const std::string& key) {
  return key == render::kLastApplied ||
         (contains(key, annotation::kPrefix) &&
          std::ranges::count(annotation::options(), key, &annotation::Option::key) == 0);
}

}  // namespace

Json editable_part(JsonView live) {
  Json part;
  copy_members(live, {"apiVersion", "kind"}, part);
  copy_members(live["metadata"], {"name", "namespace", "uid", "generation", "labels"},
               value_at(part, {"metadata"}));
  for (const auto& [key, value] : live["metadata"]["annotations"].text_map()) {
    if (!holds_state(key)) render::set_annotations(part, {{key, value}});
  }
  copy_members(live, {"spec"}, part);
  return part;
}

Json replaced(Json live, JsonView edited) {
  const ObjectMeta stored = ObjectMeta::of(live);
  ObjectMeta wanted = ObjectMeta::of(edited);
  if ((!wanted.ref.uid.empty() && wanted.ref.uid != stored.ref.uid) ||
      (wanted.generation != 0 && wanted.generation != stored.generation))
    throw Error(
        "{} {} has been changed since this manifest was taken from it; start again from the present one or, "
        "to "
        "overwrite that change, remove metadata.uid and metadata.generation",
        stored.ref.kind, stored.ref.name);
  std::erase_if(wanted.annotations, [](const auto& one) { return holds_state(one.first); });
  for (const auto& one : stored.annotations) {
    if (holds_state(one.first)) wanted.annotations.insert(one);
  }
  value_at(live, {"metadata", "annotations"}) = to_json(wanted.annotations);
  value_at(live, {"metadata", "labels"}) = to_json(wanted.labels);
  value_at(live, {"spec"}) = edited["spec"].json();
  return live;
}

Json last_applied_to(JsonView live) {
  const JsonView metadata = live["metadata"];
  const JsonView by_helm = metadata["managedFields"].item_with("manager", "helm");
  if (!by_helm.exists())
    return parsed_or_null(parse_json, metadata["annotations"][render::kLastApplied].text());
  // Helm 3 keeps the manifest in its own Secret, and adds these to each object.
  Json shape = shape_of(by_helm["fieldsV1"]);
  object_at(shape, {"metadata", "labels"}).erase("app.kubernetes.io/managed-by");
  for (const char* key : {"meta.helm.sh/release-name", "meta.helm.sh/release-namespace"})
    object_at(shape, {"metadata", "annotations"}).erase(key);
  return shape;
}

std::vector<FieldChange> changed_fields(JsonView before, JsonView after) {
  Changes changes;
  for (const std::string part : {"labels", "annotations"})
    compare(before["metadata"][part], after["metadata"][part], "metadata." + part, changes);
  std::erase_if(changes,
                [](const FieldChange& change) { return change.path.ends_with(render::kLastApplied); });
  compare(before["spec"], after["spec"], "spec", changes);
  for (FieldChange& change : changes) change.path = replace_all(change.path, ":.", ".");
  return changes;
}

Json apply_patch(JsonView last_applied, Json manifest) {
  for (const auto& member : last_applied.members()) {
    Json& field = value_at(manifest, {member.key()});
    // Others may have added labels and annotations of their own.
    const bool is_shared = is_one_of(member.key(), {"labels", "annotations"}) && field.is_null();
    if (member.value().is_object() && (field.is_object() || is_shared))
      field = apply_patch(member.value(), field.is_null() ? JsonObject() : std::move(field));
  }
  return manifest;
}

}  // namespace helio::preview
