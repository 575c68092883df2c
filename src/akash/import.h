#pragma once

#include "akash/sdl/sdl.h"

namespace helio::akash {

/// A RayCluster of this name, with Secrets for the token and the registry if the SDL has those. The findings
/// say what is left behind; if one is an error, there may be no cluster.
model::Manifest import_sdl(const SdlFile& file, const std::string& name);

}  // namespace helio::akash
