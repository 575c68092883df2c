#pragma once

#include <optional>
#include <vector>

#include "model/cluster/cluster.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr std::string_view kAuthTokenKey = "auth_token";

/// One place where a cluster's token may be: a key of a Secret, or the text itself.
struct TokenSource {
  std::string secret;
  std::string key;
  std::string text = {};
  bool is_optional = false;  ///< It may well not be there.

  bool operator==(const TokenSource&) const = default;
};

/// The parts of a container, and of its Pod's spec, that bear on authentication.
Json auth_settings_of(JsonView container, JsonView pod_spec);

/// The mode that a container's `env` gives as text; disabled if it gives none. Nothing if only the kubelet
/// knows.
std::optional<bool> is_told_to_use_tokens(JsonView container);

/// How the containers of one cluster authenticate. They must all agree with the head.
class Auth {
 public:
  /// `running_head` is `auth_settings_of` the head's Ray container. Without it, this is for a new head.
  Auth(const model::RayCluster& cluster, const Settings& settings, JsonView running_head = {});

  /// Nothing if the mode may come from a ConfigMap or a Secret.
  [[nodiscard]] std::optional<bool> requires_token() const;
  [[nodiscard]] bool uses_kubernetes_tokens() const;
  /// The first that has a value counts.
  [[nodiscard]] std::vector<TokenSource> token_sources() const;

  /// Gives `container`, of a Pod with this spec, each variable that it does not set itself.
  void apply_to(Json& container, Json& pod_spec) const;

 private:
  void add_variable(std::string_view name, const Json& fallback);

  Json head_;
  /// Of two with one name the kubelet takes the later, unless that is optional and its source lacks it.
  JsonArray variables_;
};

/// Whether the manifest or the operator's settings name a mode, so that no default applies.
bool chooses_auth_mode(const model::RayCluster& cluster, const Settings& settings);

/// The Secret of a cluster that names none. An empty `token` leaves it without data.
Json auth_secret(const model::RayCluster& cluster, std::string_view token);

}  // namespace helio::render
