#include "remote/provenance.h"

#include "model/annotations.h"
#include "model/defaults.h"
#include "render/object.h"

namespace helio::remote {

Task<std::string> name_in_kubernetes(kube::Client& client) {
  const Json question = JsonObject{{"apiVersion", "authentication.k8s.io/v1"}, {"kind", "SelfSubjectReview"}};
  const Json answer = co_await client.create(question);
  co_return JsonView(answer)["status"]["userInfo"]["username"].text();
}

Task<> record_owner(kube::Client& client, Json& object, const StringMap& environment, JsonView earlier) {
  if (JsonView(object)["metadata"]["annotations"][annotation::kOwner].exists()) co_return;
  std::string owner =
      earlier["metadata"]["annotations"][annotation::kOwner].text_or(lookup(environment, "HELIO_OWNER"));
  try {
    if (owner.empty()) owner = co_await name_in_kubernetes(client);
  } catch (const kube::ApiError&) {
    owner = lookup(environment, "USER");
  }
  if (!owner.empty()) render::set_annotations(object, {{annotation::kOwner, owner}});
}

Task<> use_default_image(kube::Client& client, std::string ns, Json& cluster_spec) {
  const ObjectRef ref{"v1", "ConfigMap", std::move(ns), model::kDefaultsName};
  std::optional<Json> defaults;
  try {
    defaults = co_await client.get(ref);
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
  }
  if (!defaults) co_return;
  const std::string image(trim(JsonView(*defaults)["data"][model::kDefaultImage].text()));
  if (image.empty()) co_return;
  const auto use_in = [&](Json& group) {
    Json& ray = array_at(group, {"template", "spec", "containers"}).at(0);
    value_at(ray, {"image"}) = image;
    // That was chosen for the official image's user.
    object_at(ray, {}).erase("securityContext");
  };
  object_at(cluster_spec, {}).erase("rayVersion");
  use_in(value_at(cluster_spec, {"headGroupSpec"}));
  for (Json& group : array_at(cluster_spec, {"workerGroupSpecs"})) use_in(group);
}

}  // namespace helio::remote
