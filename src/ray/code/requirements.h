#pragma once

#include "base/text.h"
#include "os/files.h"

namespace helio::ray {

/// The variable that Ray expands to the uploaded working directory while it installs packages.
inline constexpr std::string_view kUploadedWorkingDir = "${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}";

/// Reads a pip requirements file into lines that also work on the cluster: `-r` files are inlined, and other
/// local paths are rewritten to point into the uploaded `working_dir` (empty if there is none). Throws Error.
Strings read_requirements(const os::Path& file, const os::Path& working_dir);

}  // namespace helio::ray
