#pragma once

#include <optional>
#include <string>

#include "akash/sdl/sdl.h"
#include "model/manifest.h"
#include "os/files.h"

namespace helio::cli {

/// The name of a RayCluster that is imported from an SDL.
inline constexpr const char* kImportedName = "ray";

struct Input {
  std::string name;  ///< For messages.
  std::string text;
};

/// A file, or standard input for "-". Throws Error.
Input read_input(const std::string& file);

/// Reads a manifest, or an Akash SDL as the cluster that it runs, and prints what is wrong with it. Returns
/// nothing if that includes an error. Throws Error if it cannot be read or holds no Ray object.
/// Give `for_lease` if it is to run on Akash. That is set if the file is an SDL.
std::optional<model::Manifest> load_manifest(const std::string& file,
                                             std::optional<akash::SdlFile>* for_lease = nullptr);

/// Where the relative paths in a manifest start.
os::Path folder_of(const std::string& file);

/// Prints findings in line order. Returns false if any is an error.
bool report(model::Findings findings);

/// Prints warnings about an object that was made from flags, and throws Error if the operator would refuse
/// it.
void check_generated(const Json& object);

}  // namespace helio::cli
