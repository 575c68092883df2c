#include "render/pod/auth.h"

#include "plan/cluster/policies.h"

namespace helio::plan {

void observe_auth(ClusterPass& pass) {
  model::Conditions& conditions = pass.status.conditions;
  // No Pod will survive, so the next head may use the current default.
  if (pass.must_recreate() || conditions.is_true(model::kClusterSuspended)) {
    conditions.remove(model::kTokenRequired);
    return;
  }
  const JsonView head = pass.pods.head_auth();
  // An unready head without RAY_AUTH_MODE shows nothing: the missing mode may be why it cannot start.
  if (!head.exists() ||
      (!head["env"].item_with("name", model::kAuthModeVariable).exists() && !pass.head_is_ready()))
    return;

  const render::Settings& settings = pass.inputs.settings.render;
  const std::optional<bool> is_required = render::Auth(pass.cluster, settings, head).requires_token();
  std::string reason =
      render::chooses_auth_mode(pass.cluster, settings) ? "Requested" : model::kAuthByDefault;
  if (reason == model::kAuthByDefault && !is_required) {
    const bool has_token = head["env"].item_with("name", model::kAuthModeVariable)["value"].text() == "token";
    reason = has_token ? model::kTokenByDefault : model::kOpenByDefault;
  }
  if (pass.is_outdated(*pass.pods.head())) {
    // The spec no longer says why this head has its mode.
    const model::Condition* known = conditions.find(model::kTokenRequired);
    if (is_required == true) reason = "Requested";
    if (known != nullptr) reason = known->reason;
  }
  pass.set(model::kTokenRequired, is_required, std::move(reason), "");
}

void replace_workers_of_another_auth_mode(ClusterPass& pass, const model::GroupSpec& group,
                                          const Pods& workers) {
  if (!pass.head_is_ready() || group.sets_env(model::kAuthModeVariable)) return;
  const std::optional<bool> of_head = pass.pods.head()->uses_tokens;
  // Only RAY_AUTH_MODE shows for certain whether the head uses tokens.
  if (!of_head || !pass.pods.head_auth()["env"].item_with("name", model::kAuthModeVariable).exists()) return;
  for (const PodView* pod : workers) {
    if (!pod->ready && pod->uses_tokens == !*of_head && pass.reached(kept_until(pass, *pod)))
      pass.remove(*pod, *of_head ? "it has no token for its head" : "it has a token, which its head refuses");
  }
}

}  // namespace helio::plan
