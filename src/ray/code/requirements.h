#pragma once

#include "base/text.h"
#include "os/files.h"

namespace helio::ray {

/// Ray's name for the uploaded working directory, while it installs packages.
inline constexpr std::string_view kUploadedWorkingDir = "${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}";

/// A requirements file as pip reads it, in lines that mean the same on the cluster: `-r` files are copied in,
/// and other local paths lead into the upload of `working_dir`, which is empty if there is none. Throws
/// Error.
Strings read_requirements(const os::Path& file, const os::Path& working_dir);

}  // namespace helio::ray
