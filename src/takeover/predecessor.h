#pragma once

#include "render/install.h"

/// KubeRay's own Deployment.
namespace helio::takeover {

bool is_kuberay(JsonView deployment);

/// The settings of `deployment` that `installation` would lose, each with what to do about it.
Strings differences_from(JsonView deployment, const render::Installation& installation);

}  // namespace helio::takeover
