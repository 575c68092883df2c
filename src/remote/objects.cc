#include "remote/objects.h"

#include "model/kinds.h"
#include "model/name_rules.h"
#include "render/labels.h"

namespace helio::remote {
namespace {

constexpr int kTriesToUpdate = 20;
constexpr Duration kConflictDelay = 10ms;

std::string kind_named(const std::string& word) {
  std::string name = to_lower(word.substr(0, word.find('.')));
  if (name.ends_with('s')) name.pop_back();
  if (name == "pool") return std::string(model::kRayClusterPool);
  for (const model::Kind* kind : model::all_kinds()) {
    if (to_lower(kind->name) == name || to_lower(kind->name) == "ray" + name) return kind->name;
  }
  throw Error("{:?} is not a kind of Ray's; use raycluster, rayjob, rayservice, raycronjob or rayclusterpool",
              word);
}

}  // namespace

std::string checked_name(std::string_view kind, std::string name) {
  if (!model::is_dns_subdomain(name)) throw Error("{:?} cannot be the name of a {}", name, kind);
  return name;
}

ObjectRef ray_ref(std::string_view kind, std::string ns, std::string name) {
  const model::Kind* known = model::find_kind(kind);
  if (known == nullptr) throw Error("{} is not one of Ray's kinds", kind);
  return {known->api_version, known->name, std::move(ns), checked_name(kind, std::move(name))};
}

ObjectRef parse_reference(const std::string& text, const std::string& ns, std::string_view usual_kind) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos) return ray_ref(usual_kind, ns, text);
  return ray_ref(kind_named(text.substr(0, slash)), ns, text.substr(slash + 1));
}

std::string reference_to(const ObjectRef& ref) { return to_lower(ref.kind) + "/" + ref.name; }

Task<Json> fetch(kube::Client& client, ObjectRef ref) {
  std::optional<Json> object = co_await client.get(ref);
  if (object && (ref.uid.empty() || ObjectRef::of(*object).uid == ref.uid)) co_return std::move(*object);
  if (!ref.uid.empty()) throw NotFound("{} {} has been deleted", ref.kind, ref.name);
  throw NotFound("{} {} not found in namespace {}", ref.kind, ref.name, ref.ns);
}

Task<std::vector<Json>> find_namesakes(kube::Client& client, std::string ns, std::string name) {
  std::vector<Json> found;
  for (const std::string_view kind : std::array{model::kRayCluster, model::kRayJob, model::kRayService}) {
    try {
      std::optional<Json> object = co_await client.get(ray_ref(kind, ns, name));
      if (object) found.push_back(std::move(*object));
    } catch (const kube::ApiError& error) {
      // A user may be allowed to read only some of these kinds.
      if (found.empty() || error.code() != 403) throw;
    }
  }
  co_return found;
}

kube::Selection all_of_kind(std::string_view kind, std::string ns) {
  return {ray_ref(kind, ns, "any").api_version, std::string(kind), std::move(ns)};
}

kube::Selection ray_pods(const std::string& ns, const std::string& cluster_name) {
  if (!model::is_label_value(cluster_name))
    throw Error("{:?} cannot be the name of a RayCluster", cluster_name);
  std::string labels = fmt::format("{}=yes", render::label::kIsRayNode);
  if (!cluster_name.empty()) labels += fmt::format(",{}={}", render::label::kCluster, cluster_name);
  return {"v1", "Pod", ns, labels};
}

Task<> remove(kube::Client& client, ObjectRef ref) {
  if (ref.uid.empty()) {
    const Json object = co_await fetch(client, ref);
    ref = ObjectRef::of(object);
  }
  co_await client.remove(std::move(ref), "");
}

Task<> update(kube::Client& client, ObjectRef ref, std::function<bool(Json&)> edit) {
  for (int tries = 1;; ++tries) {
    Json object = co_await fetch(client, ref);
    try {
      if (edit(object)) co_await client.replace(object);
      co_return;
    } catch (const kube::ApiError& error) {
      if (!error.is_conflict() || tries == kTriesToUpdate) throw;
    }
    co_await os::sleep_for(tries * kConflictDelay);
  }
}

Strings cluster_names_of(JsonView object) {
  if (object["kind"].text() == model::kRayCluster) return {object["metadata"]["name"].text()};
  const JsonView status = object["status"];
  Strings names = {status["rayClusterName"].text(), status["activeServiceStatus"]["rayClusterName"].text(),
                   status["pendingServiceStatus"]["rayClusterName"].text()};
  std::erase(names, "");
  return names;
}

Task<std::string> resolve_cluster_name(kube::Client& client, std::string text, std::string ns) {
  if (!contains(text, "/")) co_return text;
  const Json object = co_await fetch(client, parse_reference(text, ns, model::kRayCluster));
  const Strings names = cluster_names_of(object);
  if (names.empty()) throw Error("{0} has no cluster; see helio why -n {1} {0}", text, ns);
  co_return names.front();
}

}  // namespace helio::remote
