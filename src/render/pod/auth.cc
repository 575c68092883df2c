#include "render/pod/auth.h"

#include "render/labels.h"
#include "render/names.h"
#include "render/object.h"
#include "render/pod/container.h"
#include "render/pod/tls.h"

namespace helio::render {
namespace {

constexpr std::string_view kMode = model::kAuthModeVariable;
constexpr std::string_view kToken = "RAY_AUTH_TOKEN";
constexpr std::string_view kTokenPath = "RAY_AUTH_TOKEN_PATH";
constexpr std::string_view kKubernetesTokens = "RAY_ENABLE_K8S_TOKEN_AUTH";

JsonView variable_of(JsonView container, std::string_view name) {
  return container["env"].item_with("name", name);
}

bool is_auth_variable(JsonView entry) {
  const std::string name = entry["name"].text();
  return name.starts_with("RAY_AUTH_") || name == kKubernetesTokens;
}

bool gives_token(JsonView container) {
  return variable_of(container, kToken).exists() || variable_of(container, kTokenPath).exists();
}

JsonObject literal(std::string_view name, std::string_view value) {
  return {{"name", name}, {"value", value}};
}

JsonObject generated_token(const model::RayCluster& cluster) {
  const JsonObject key{{"name", auth_secret_name(cluster)}, {"key", kAuthTokenKey}};
  return {{"name", kToken}, {"valueFrom", JsonObject{{"secretKeyRef", key}}}};
}

/// The path of the container's Ray token file, or "" if the spec does not show one.
std::string token_file_of(JsonView container) {
  if (gives_token(container)) return variable_of(container, kTokenPath)["value"].text();
  for (const JsonView mount : container["volumeMounts"].items()) {
    if (mount["mountPath"].text().ends_with("/.ray/auth_token")) return mount["mountPath"].text();
  }
  return "";
}

/// Collects a new head's auth settings from the spec and the operator's settings, in order of precedence.
Json settings_of_new_head(const model::RayCluster& cluster, const Settings& settings) {
  const model::ClusterSpec& spec = cluster.spec;
  Json head = auth_settings_of(spec.head.ray_container(), JsonView(spec.head.pod_template)["spec"]);
  if (const std::string mode = spec["authOptions"]["mode"].text(); !mode.empty()) {
    default_env(head, literal(kMode, mode));
    if (spec.auth.verified_by_kubernetes) default_env(head, literal(kKubernetesTokens, "true"));
    if (spec.auth.uses_secret() && !gives_token(head)) default_env(head, generated_token(cluster));
  }
  for (const model::GroupSpec& group : spec.workers) {
    if (const JsonView mode = variable_of(group.ray_container(), kMode); mode.exists())
      default_env(head, mode.members());
  }
  for (const JsonView entry : settings.default_env) {
    if (is_auth_variable(entry)) default_env(head, entry.members());
  }
  return head;
}

bool gets_token_by_default(const model::RayCluster& cluster, const Settings& settings) {
  const model::Condition* last = cluster.status.conditions.find(model::kTokenRequired);
  const std::string reason = last != nullptr ? last->reason : "";
  if (reason == model::kAuthByDefault && last->status != "Unknown") return last->status == "True";
  if (reason == model::kTokenByDefault || reason == model::kOpenByDefault)
    return reason == model::kTokenByDefault;
  return settings.default_token_auth && cluster.spec.has_ray_that_defaults_to_tokens();
}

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

/// The Secret key behind the head's token file. Its `secret` is empty if the file is not from a Secret.
TokenSource source_of_token_file(JsonView head) {
  const JsonView secret = head["volume"]["secret"];
  const std::string file = variable_of(head, kTokenPath)["value"].text();
  const std::string name = head["mount"]["subPath"].text_or(file.substr(file.rfind('/') + 1));
  return {secret["secretName"].text(), secret["items"].item_with("path", name)["key"].text_or(name)};
}

}  // namespace

Json auth_settings_of(JsonView container, JsonView pod_spec) {
  Json settings = JsonObject();
  for (const JsonView entry : container["env"].items()) {
    if (is_auth_variable(entry)) array_at(settings, {"env"}).push_back(entry.json());
  }
  if (tls_source_of(pod_spec) != TlsSource::kNone) value_at(settings, {"tls"}) = true;
  if (container["envFrom"].exists()) value_at(settings, {"envFrom"}) = container["envFrom"].json();
  const std::string file = token_file_of(container);
  if (file.empty()) return settings;
  default_env(settings, literal(kTokenPath, file));
  for (const JsonView mount : container["volumeMounts"].items()) {
    const std::string path = mount["mountPath"].text();
    if (file != path && !file.starts_with(path.ends_with('/') ? path : path + "/")) continue;
    value_at(settings, {"mount"}) = mount.json();
    value_at(settings, {"volume"}) = pod_spec["volumes"].item_with("name", mount["name"].text()).json();
  }
  return settings;
}

std::optional<bool> is_told_to_use_tokens(JsonView container) {
  std::optional<bool> uses_tokens = false;
  for (const JsonView entry : container["env"].items()) {
    if (entry["name"].text() != kMode) continue;
    uses_tokens = entry["valueFrom"].exists() ? std::nullopt
                                              : std::optional(to_lower(entry["value"].text()) == "token");
  }
  return uses_tokens;
}

Auth::Auth(const model::RayCluster& cluster, const Settings& settings, JsonView running_head)
    : head_(running_head.exists() ? running_head.json() : settings_of_new_head(cluster, settings)) {
  const bool is_new = !running_head.exists();
  // Of a volume or a projection whose type is newer than this program, it sees only that it is there.
  if (const JsonView volume = running_head["volume"];
      volume.members().size() == 1 ||
      std::ranges::count(volume["projected"]["sources"].items(), Json(JsonObject())) > 0) {
    const JsonView written =
        JsonView(cluster.spec.head.pod_template)["spec"]["volumes"].item_with("name", volume["name"].text());
    if (written.exists()) value_at(head_, {"volume"}) = written.json();
  }
  const bool by_default = (gives_token(head_) && cluster.spec.has_ray_that_defaults_to_tokens()) ||
                          (is_new && gets_token_by_default(cluster, settings));
  add_variable(kMode, literal(kMode, by_default ? "token" : "disabled"));
  if (requires_token() == false) return;

  add_variable(kKubernetesTokens, nullptr);
  add_variable(kTokenPath, nullptr);
  const bool lacks_token = is_new && !uses_kubernetes_tokens() && !gives_token(head_) &&
                           (by_default || variable_of(head_, kMode).exists());
  add_variable(kToken, lacks_token ? Json(generated_token(cluster)) : Json());
  // Exempt metrics from authentication, because Prometheus has no token.
  add_variable("RAY_AUTH_SKIP_METRICS", literal("RAY_AUTH_SKIP_METRICS", "1"));
}

/// Adds the head's entries for `name`, or else `fallback`. Since `env` overrides `envFrom`, the fallback is
/// followed by an optional reference to each `envFrom` source, so that a value there still wins.
void Auth::add_variable(std::string_view name, const Json& fallback) {
  const JsonView head = head_;
  for (const JsonView entry : head["env"].items()) {
    if (entry["name"].text() == name) variables_.push_back(entry.json());
  }
  if (variable_of(head, name).exists()) return;
  if (!fallback.is_null()) variables_.push_back(fallback);
  if (name != kMode && name != kToken && fallback.is_null()) return;
  for (const JsonView source : head["envFrom"].items()) {
    const std::string prefix = source["prefix"].text();
    if (!name.starts_with(prefix) || name == prefix) continue;
    const bool is_secret = source["secretRef"].exists();
    Json entry = JsonObject{{"name", name}};
    value_at(entry, {"valueFrom", is_secret ? "secretKeyRef" : "configMapKeyRef"}) =
        JsonObject{{"name", source[is_secret ? "secretRef" : "configMapRef"]["name"].text()},
                   {"key", name.substr(prefix.size())},
                   {"optional", true}};
    variables_.push_back(std::move(entry));
  }
}

std::optional<bool> Auth::requires_token() const {
  const Json container = JsonObject{{"env", variables_}};
  return is_told_to_use_tokens(container);
}

bool Auth::uses_kubernetes_tokens() const {
  const std::string value = to_lower(variable_of(head_, kKubernetesTokens)["value"].text());
  return requires_token() != false && (value == "true" || value == "1");
}

std::vector<TokenSource> Auth::token_sources() const {
  std::vector<TokenSource> sources;
  for (const JsonView entry : variables_) {
    const JsonView key = entry["valueFrom"]["secretKeyRef"];
    TokenSource source{key["name"].text(), key["key"].text(), entry["value"].text(),
                       key["optional"].is_true()};
    if (entry["name"].text() == kTokenPath) {
      source = source_of_token_file(head_);
    } else if (entry["name"].text() != kToken) {
      continue;
    }
    if (!source.secret.empty() || !source.text.empty()) sources.insert(sources.begin(), std::move(source));
  }
  return sources;
}

void Auth::apply_to(Json& container, Json& pod_spec) const {
  const Json own = auth_settings_of(container, pod_spec);
  const bool has_own_token = gives_token(own);
  for (const JsonView entry : variables_) {
    const std::string name = entry["name"].text();
    const bool is_token = name == kToken || name == kTokenPath;
    if (is_token ? !has_own_token : !variable_of(own, name).exists())
      array_at(container, {"env"}).push_back(entry.json());
  }
  if (uses_kubernetes_tokens()) mount_account_token(container, pod_spec);
  const JsonView head = head_;
  if (has_own_token || requires_token() == false || !head["volume"].exists() ||
      !mount(container, head["mount"]["name"].text(), head["mount"]["mountPath"].text()))
    return;
  array_at(container, {"volumeMounts"}).back() = head["mount"].json();
  add_volume(pod_spec, head["volume"].members());
}

bool chooses_auth_mode(const model::RayCluster& cluster, const Settings& settings) {
  const Json head = settings_of_new_head(cluster, settings);
  return variable_of(head, kMode).exists();
}

Json auth_secret(const model::RayCluster& cluster, std::string_view token) {
  Json secret = owned_object("v1", "Secret", auth_secret_name(cluster),
                             {{label::kCluster, cluster.meta.ref.name}}, cluster.meta);
  if (!token.empty()) value_at(secret, {"stringData", kAuthTokenKey}) = token;
  return secret;
}

}  // namespace helio::render
