#pragma once

#include <string>

#include "base/text.h"
#include "os/console.h"
#include "os/process.h"

namespace helio::run::local {

/// Returns the `ray` program that the user `named`, or else the one in helio's own Python environment or on
/// PATH. Failing those, installs `ray[extra]` at `version` into a cached virtual environment. Throws Error.
Task<os::Path> find_or_install_ray(std::string named, std::string version, std::string extra,
                                   const StringMap& environment, const os::Console& console);

/// Where Ray and dependencies are installed, and kept clusters are recorded. Throws Error.
os::Path cache_folder(const StringMap& environment);

/// A file that is written last, so that an interrupted installation is done again.
inline constexpr const char* kInstalledMark = "installed";
bool is_installed(const os::Path& folder);
/// Runs `installation`, which makes a virtual environment in `folder`, unless this or another run has done
/// so.
Task<> install_once(os::Path folder, std::string what, Task<> installation, const os::Console& console);

/// Runs a command with its output on the terminal. Throws Error with this message if it fails.
Task<> run_visibly(const os::Command& command, std::string if_it_fails);

}  // namespace helio::run::local
