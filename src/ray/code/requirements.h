#pragma once

#include "base/text.h"
#include "os/files.h"

namespace helio::ray {

/// The variable that Ray expands to the uploaded working directory while it installs packages.
inline constexpr std::string_view kUploadedWorkingDir = "${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}";

struct Requirements {
  Strings lines;
  std::string ray_version;  ///< If Ray itself is pinned. That pin is not among the lines.
  std::string ray_bound;    ///< Such as "<2.50", if Ray is not pinned but has an upper bound.
};

/// Reads a pip requirements file, a uv.lock or a pyproject.toml into lines that also work on the cluster:
/// `-r` files are inlined, and other local paths are rewritten to point into the uploaded `working_dir`
/// (empty if there is none). Throws Error.
Requirements read_requirements(const os::Path& file, const os::Path& working_dir);

}  // namespace helio::ray
