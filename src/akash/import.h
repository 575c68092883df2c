#pragma once

#include "akash/sdl/sdl.h"

namespace helio::akash {

/// An import for a lease is exported again at once, so nothing is said of what only Kubernetes would lack.
enum class ImportPurpose : uint8_t { kElsewhere, kLease };

/// Converts an SDL to a RayCluster called `name`, plus Secrets for any auth token and registry credentials.
/// The findings list what was not converted. If one is an error, the result may have no cluster.
model::Manifest import_sdl(const SdlFile& file, const std::string& name,
                           ImportPurpose purpose = ImportPurpose::kElsewhere);

}  // namespace helio::akash
