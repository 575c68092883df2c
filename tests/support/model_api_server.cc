#include "support/model_api_server.h"

#include "render/names.h"

namespace helio::testing {
namespace {

bool is_finished(JsonView object) {
  const JsonView metadata = object["metadata"];
  return metadata["deletionTimestamp"].exists() && metadata["finalizers"].items().empty() &&
         metadata["deletionGracePeriodSeconds"].integer() == 0;
}

}  // namespace

std::optional<Json> ModelApiServer::find(const ObjectRef& ref) const {
  const auto found = objects_.find(key_of(ref));
  return found == objects_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Json> ModelApiServer::all(std::string_view kind) const {
  std::vector<Json> objects;
  for (const auto& [key, object] : objects_) {
    if (kind.empty() || std::get<0>(key) == kind) objects.push_back(object);
  }
  return objects;
}

Json ModelApiServer::checked(const ObjectRef& ref, const std::string& resource_version) const {
  const std::optional<Json> object = find(ref);
  if (!object) throw kube::ApiError(404, "not found");
  const ObjectMeta meta = ObjectMeta::of(*object);
  if (!ref.uid.empty() && ref.uid != meta.ref.uid) throw kube::ApiError(409, "another incarnation");
  if (!resource_version.empty() && resource_version != meta.resource_version)
    throw kube::ApiError(409, "modified");
  return *object;
}

Json ModelApiServer::store(Json object) {
  const Key key = key_of(ObjectRef::of(object));
  if (const auto old = objects_.find(key); old != objects_.end()) {
    if (old->second == object) return object;
    if (JsonView(old->second)["spec"].json() != JsonView(object)["spec"].json()) {
      value_at(object, {"metadata", "generation"}) = ObjectMeta::of(object).generation + 1;
    }
  }
  value_at(object, {"metadata", "resourceVersion"}) = std::to_string(history_.size() + 1);
  history_.push_back({is_finished(object), object});
  if (is_finished(object)) {
    objects_.erase(key);
  } else {
    objects_[key] = object;
  }
  return object;
}

Json ModelApiServer::add(Json object) {
  const std::string serial = std::to_string(history_.size() + 1);
  if (const std::string prefix = JsonView(object)["metadata"]["generateName"].text(); !prefix.empty()) {
    value_at(object, {"metadata", "name"}) = prefix + render::name_suffix(serial);
  }
  if (find(ObjectRef::of(object))) throw kube::ApiError(409, "already exists");
  value_at(object, {"metadata", "uid"}) = "uid-" + serial;
  value_at(object, {"metadata", "generation"}) = 1;
  value_at(object, {"metadata", "creationTimestamp"}) = format_time(now);
  object.as_object().erase("status");
  return store(std::move(object));
}

Json ModelApiServer::edit(const ObjectRef& ref, const Json& changes) {
  Json object = checked(ref, JsonView(changes)["metadata"]["resourceVersion"].text());
  merge_patch(object, changes);
  return store(std::move(object));
}

std::optional<Json> ModelApiServer::erase(const ObjectRef& ref, bool with_grace) {
  if (!find(ref)) return std::nullopt;
  Json object = checked(ref, "");
  const bool on_node = ref.kind == "Pod" && JsonView(object)["spec"]["nodeName"].exists();
  const Duration grace = on_node && with_grace ? 30s : 0s;
  if (ObjectMeta::of(object).deleting && (with_grace || !on_node)) return object;
  value_at(object, {"metadata", "deletionTimestamp"}) = format_time(now + grace);
  value_at(object, {"metadata", "deletionGracePeriodSeconds"}) = grace / 1s;
  store(std::move(object));
  return find(ref);
}

Task<std::optional<Json>> ModelApiServer::get(ObjectRef ref) { co_return find(ref); }

Task<std::vector<Json>> ModelApiServer::list(kube::Selection selection) {
  const Strings selector = split(selection.labels, '=');
  std::vector<Json> objects = all(selection.kind);
  std::erase_if(objects, [&](JsonView object) {
    if (!selection.ns.empty() && object["metadata"]["namespace"].text() != selection.ns) return true;
    if (selector.empty()) return false;
    const JsonView label = object["metadata"]["labels"][selector[0]];
    return !label.exists() || (selector.size() == 2 && label.text() != selector[1]);
  });
  co_return objects;
}

Task<Json> ModelApiServer::create(Json object) { co_return add(std::move(object)); }

Task<Json> ModelApiServer::patch(ObjectRef ref, Json changes) {
  changes.as_object().erase("status");
  co_return edit(ref, changes);
}

Task<Json> ModelApiServer::replace_status(ObjectRef ref, std::string resource_version, Json status) {
  Json object = checked(ref, resource_version);
  value_at(object, {"status"}) = std::move(status);
  co_return store(std::move(object));
}

Task<std::optional<Json>> ModelApiServer::remove(ObjectRef ref, std::string resource_version) {
  if (find(ref)) static_cast<void>(checked(ref, resource_version));
  co_return erase(ref);
}

}  // namespace helio::testing
