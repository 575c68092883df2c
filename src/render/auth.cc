#include "render/auth.h"

#include "render/container.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/object.h"

namespace helio::render {
namespace {

void mount_account_token(Json& container, Json& pod_spec) {
  constexpr std::string_view kVolume = "ray-token";
  if (mount(container, kVolume, "/var/run/secrets/ray.io/serviceaccount")) {
    value_at(array_at(container, {"volumeMounts"}).back(), {"readOnly"}) = true;
  }
  Json volume = JsonObject{{"name", kVolume}};
  array_at(volume, {"projected", "sources"})
      .emplace_back(JsonObject{{"serviceAccountToken", JsonObject{{"path", "token"}}}});
  add_volume(pod_spec, volume.get_object());
}

}  // namespace

void add_auth(Json& container, Json& pod_spec, const model::RayCluster& cluster) {
  if (!cluster.spec.auth.token) return;
  default_env(container, {{"name", "RAY_AUTH_MODE"}, {"value", "token"}});
  if (cluster.spec.auth.verified_by_kubernetes) {
    default_env(container, {{"name", "RAY_ENABLE_K8S_TOKEN_AUTH"}, {"value", "true"}});
    mount_account_token(container, pod_spec);
    return;
  }
  const JsonObject key{{"name", auth_secret_name(cluster)}, {"key", kAuthTokenKey}};
  default_env(container, {{"name", "RAY_AUTH_TOKEN"}, {"valueFrom", JsonObject{{"secretKeyRef", key}}}});
}

Json auth_secret(const model::RayCluster& cluster, std::string_view token) {
  Json secret = owned_object("v1", "Secret", auth_secret_name(cluster),
                             {{label::kCluster, cluster.meta.ref.name}}, cluster.meta);
  if (!token.empty()) value_at(secret, {"stringData", kAuthTokenKey}) = token;
  return secret;
}

}  // namespace helio::render
