#pragma once

#include "render/install.h"

/// Whether this is the Deployment of KubeRay's operator.
namespace helio::takeover {

bool is_kuberay(JsonView deployment);

/// The settings of `deployment` that `installation` would lose, each with what to do about it.
Strings differences_from(JsonView deployment, const render::Installation& installation);

}  // namespace helio::takeover
