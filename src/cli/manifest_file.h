#pragma once

#include <optional>
#include <string>

#include "model/manifest.h"

namespace helio::cli {

/// Reads a manifest from a file, or from standard input for "-", and prints what is wrong with it. Returns
/// nothing if that includes an error. Throws Error if it cannot be read or holds no Ray object.
std::optional<model::Manifest> load_manifest(const std::string& file);

/// Prints findings in the order of their places. Returns whether none is an error.
bool report(model::Findings findings);

}  // namespace helio::cli
