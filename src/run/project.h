#pragma once

#include "model/cluster/sizing.h"
#include "os/files.h"

namespace helio::run {

/// What a folder of Python says about how to run it.
struct Project {
  std::string name;               ///< The folder's name, made fit to name a Kubernetes object.
  std::string dependencies_file;  ///< Empty if there is none.
  Json runtime_env;
  std::string ray_version;  ///< If the dependencies pin one.
  std::string python;       ///< As in `ClusterSizing`.
  std::string caveat = {};  ///< What the files ask for that is not followed.

  /// Throws Error.
  static Project in(const os::Path& folder, bool reads_dependencies = true);

  /// A sentence on where the dependencies come from.
  [[nodiscard]] std::string summary() const;
  /// Chooses the project's versions of Ray and Python, unless flags have chosen.
  [[nodiscard]] model::ClusterSizing fit(model::ClusterSizing sizing) const;
};

}  // namespace helio::run
