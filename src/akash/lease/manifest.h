#pragma once

#include "base/json.h"

namespace helio::akash {

/// The manifest that Console makes of an Order's SDL, byte for byte. It is not right for other SDLs.
///
/// The chain keeps the manifest's SHA-256 as the deployment's `hash`. That is all by which a deployment can
/// be recognized in Console's list, if the reply to its creation was lost.
std::string manifest_of(JsonView sdl);

}  // namespace helio::akash
