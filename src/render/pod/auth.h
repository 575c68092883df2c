#pragma once

#include <optional>
#include <vector>

#include "model/cluster/cluster.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr std::string_view kAuthTokenKey = "auth_token";

/// One possible source of a cluster's token: a key of a Secret, or a literal value in `text`.
struct TokenSource {
  std::string secret;
  std::string key;
  std::string text = {};
  bool is_optional = false;  ///< The Secret or its key may not exist.

  bool operator==(const TokenSource&) const = default;
};

/// Extracts the variables, mount and volume that affect a container's Ray authentication, and whether its Pod
/// uses TLS.
Json auth_settings_of(JsonView container, JsonView pod_spec);

/// Whether a container's `env` sets RAY_AUTH_MODE to "token"; false if it is unset. Returns nullopt if the
/// value comes from `valueFrom`, which only the kubelet resolves.
std::optional<bool> is_told_to_use_tokens(JsonView container);

/// The authentication settings for a cluster's containers, which must all match those of the head.
/// docs/security.md lists what decides the mode, in order.
class Auth {
 public:
  /// `running_head` is `auth_settings_of` the running head's Ray container. Omit it for a new head.
  Auth(const model::RayCluster& cluster, const Settings& settings, JsonView running_head = {});

  /// Returns nullopt if the mode may come from a ConfigMap or a Secret, and so is unknown.
  [[nodiscard]] std::optional<bool> requires_token() const;
  [[nodiscard]] bool uses_kubernetes_tokens() const;
  /// In order of precedence: the first source that has a value is used.
  [[nodiscard]] std::vector<TokenSource> token_sources() const;

  /// Adds the auth variables that `container` does not set itself, and any volume they need to `pod_spec`.
  void apply_to(Json& container, Json& pod_spec) const;

 private:
  void add_variable(std::string_view name, const Json& fallback);

  Json head_;
  /// May repeat a name. The kubelet uses the last entry, unless that is optional and its key is missing.
  JsonArray variables_;
};

/// Whether the manifest or the operator's settings set the auth mode explicitly, so that no default applies.
bool chooses_auth_mode(const model::RayCluster& cluster, const Settings& settings);

/// The generated token Secret, for a cluster that does not name its own. `helio render` passes no `token`.
Json auth_secret(const model::RayCluster& cluster, std::string_view token);

}  // namespace helio::render
