#include "support/model_api_server.h"

#include "render/names.h"
#include "support/pod_outline.h"

namespace helio::testing {

bool ModelApiServer::is_finished(JsonView object) const {
  const JsonView metadata = object["metadata"];
  return metadata["deletionTimestamp"].exists() && metadata["finalizers"].items().empty() &&
         metadata["deletionGracePeriodSeconds"].integer() == 0 &&
         !half_deleted_.contains(metadata["uid"].text());
}

std::optional<Json> ModelApiServer::find(const ObjectRef& ref) const {
  const auto found = objects_.find(key_of(ref));
  return found == objects_.end() ? std::nullopt : std::optional(found->second->object);
}

std::vector<Json> ModelApiServer::all(std::string_view kind) const {
  std::vector<Json> objects;
  for (const Change* last : living(kind)) objects.push_back(last->object);
  return objects;
}

std::vector<const ModelApiServer::Change*> ModelApiServer::living(std::string_view kind) const {
  std::vector<const Change*> found;
  for (const auto& [key, last] : objects_) {
    if (kind.empty() || std::get<0>(key) == kind) found.push_back(last);
  }
  return found;
}

bool ModelApiServer::is_orphan(const ObjectMeta& meta) const {
  const auto& [kind, name, uid] = meta.controller;
  if (uid.empty()) return false;
  const auto owner = objects_.find(key_of({"ray.io/v1", kind, meta.ref.ns, name}));
  return owner == objects_.end() || owner->second->meta.ref.uid != uid;
}

const Json& ModelApiServer::checked(const ObjectRef& ref, const std::string& resource_version) const {
  const auto found = objects_.find(key_of(ref));
  if (found == objects_.end()) throw kube::ApiError(404, "not found");
  const ObjectMeta& meta = found->second->meta;
  if (!ref.uid.empty() && ref.uid != meta.ref.uid) throw kube::ApiError(409, "another incarnation");
  if (!resource_version.empty() && resource_version != meta.resource_version)
    throw kube::ApiError(409, "modified");
  return found->second->object;
}

const Json& ModelApiServer::store(Json object) {
  const ObjectRef ref = ObjectRef::of(object);
  if (const auto known = objects_.find(key_of(ref)); known != objects_.end()) {
    const Change& old = *known->second;
    if (old.object == object) return old.object;
    if (JsonView(old.object)["spec"].json() != JsonView(object)["spec"].json())
      value_at(object, {"metadata", "generation"}) = old.meta.generation + 1;
  }
  value_at(object, {"metadata", "resourceVersion"}) = std::to_string(history_.size() + 1);
  Change& change = history_.emplace_back(Change{is_finished(object), {}, ObjectMeta::of(object), {}});
  if (ref.kind == "Pod") change.pod = plan::PodView::of(object);
  if (ref.kind == "Pod" && checks_outlines) {
    const Json outline = outline_of(object);
    if (plan::PodView::of(outline) != change.pod ||
        plan::ResourceView::of(outline).trouble != plan::ResourceView::of(object).trouble ||
        plan::ResourceView::of(outline).ending != plan::ResourceView::of(object).ending)
      throw std::logic_error("a planner reads a field that kube/protobuf/kinds.cc lacks, of " +
                             to_json_text(object));
  }
  change.object = std::move(object);
  if (change.deleted) {
    objects_.erase(key_of(ref));
  } else {
    objects_[key_of(ref)] = &change;
  }
  return change.object;
}

const Json& ModelApiServer::add(Json object) {
  const std::string serial = std::to_string(history_.size() + 1);
  if (const std::string prefix = JsonView(object)["metadata"]["generateName"].text(); !prefix.empty()) {
    value_at(object, {"metadata", "name"}) = prefix + render::name_suffix(serial);
  }
  if (objects_.contains(key_of(ObjectRef::of(object)))) throw kube::ApiError(409, "already exists");
  value_at(object, {"metadata", "uid"}) = "uid-" + serial;
  value_at(object, {"metadata", "generation"}) = 1;
  value_at(object, {"metadata", "creationTimestamp"}) = format_time(now);
  object.as_object().erase("status");
  return store(std::move(object));
}

const Json& ModelApiServer::edit(const ObjectRef& ref, const Json& changes) {
  Json object = checked(ref, JsonView(changes)["metadata"]["resourceVersion"].text());
  merge_patch(object, changes);
  return store(std::move(object));
}

std::optional<Json> ModelApiServer::erase(const ObjectRef& ref, bool with_grace) {
  if (!objects_.contains(key_of(ref))) return std::nullopt;
  Json object = checked(ref, "");
  const bool on_node = ref.kind == "Pod" && JsonView(object)["spec"]["nodeName"].exists();
  const Duration grace =
      on_node && with_grace
          ? 1s * JsonView(object)["spec"]["terminationGracePeriodSeconds"].integer().value_or(30)
          : 0s;
  if (half_deleted_.erase(ObjectRef::of(object).uid) > 0) {
    objects_.erase(key_of(ref));
    store(std::move(object));
    return std::nullopt;
  }
  if (ObjectMeta::of(object).deleting && (with_grace || !on_node)) return object;
  value_at(object, {"metadata", "deletionTimestamp"}) = format_time(now + grace);
  value_at(object, {"metadata", "deletionGracePeriodSeconds"}) = grace / 1s;
  store(std::move(object));
  return find(ref);
}

void ModelApiServer::erase_halfway(const ObjectRef& ref) {
  const Json pod = find(ref).value_or(Json());
  if (ref.kind != "Pod" || ObjectRef::of(pod).uid != ref.uid || JsonView(pod)["spec"]["nodeName"].exists() ||
      ObjectMeta::of(pod).deleting)
    return;
  half_deleted_.insert(ref.uid);
  edit(ref, JsonObject{{"metadata", JsonObject{{"deletionTimestamp", format_time(now)},
                                               {"deletionGracePeriodSeconds", 0}}}});
}

Task<std::optional<Json>> ModelApiServer::get(ObjectRef ref) { co_return find(ref); }

Task<kube::VersionedList> ModelApiServer::list_with_version(kube::Selection selection) {
  const Strings selector = split(selection.labels, '=');
  std::vector<Json> objects = all(selection.kind);
  std::erase_if(objects, [&](JsonView object) {
    if (!selection.ns.empty() && object["metadata"]["namespace"].text() != selection.ns) return true;
    if (selector.empty()) return false;
    const JsonView label = object["metadata"]["labels"][selector[0]];
    return !label.exists() || (selector.size() == 2 && label.text() != selector[1]);
  });
  kube::VersionedList taken{std::move(objects), std::to_string(history().size())};
  co_return taken;
}

Task<Json> ModelApiServer::create(Json object) {
  admit(object, true);
  co_return add(std::move(object));
}

Task<Json> ModelApiServer::try_create(Json object) { co_return object; }

Task<Json> ModelApiServer::patch(ObjectRef ref, Json changes) {
  changes.as_object().erase("status");
  Json object = checked(ref, JsonView(changes)["metadata"]["resourceVersion"].text());
  merge_patch(object, changes);
  admit(object, false);
  // Any update finishes a deletion that has no grace period or finalizer left, as in the real server.
  half_deleted_.erase(ObjectRef::of(object).uid);
  co_return store(std::move(object));
}

Task<Json> ModelApiServer::replace_status(ObjectRef ref, std::string resource_version, Json status) {
  Json object = checked(ref, resource_version);
  value_at(object, {"status"}) = std::move(status);
  admit(object, false);
  co_return store(std::move(object));
}

Task<std::optional<Json>> ModelApiServer::remove(ObjectRef ref, std::string resource_version) {
  if (objects_.contains(key_of(ref))) on_remove(checked(ref, resource_version));
  co_return erase(ref);
}

}  // namespace helio::testing
