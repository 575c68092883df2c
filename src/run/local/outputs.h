#pragma once

#include "run/output_folder.h"

namespace helio::run::local {

/// Moves what was created or changed in the working directories of a Ray session whose processes have ended.
/// Where several nodes wrote one path, the head's file gets it. Throws Error.
void move_outputs(const os::Path& session, OutputFolder& folder);

}  // namespace helio::run::local
