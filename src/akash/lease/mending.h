#pragma once

#include "akash/sdl/sdl.h"

/// An SDL file is leased by importing it and exporting it again. These keep what an import has no field for,
/// and tell the user what has changed.
namespace helio::akash {

/// The placement of the file's head.
std::string placement_of(const SdlFile& file);

/// Copies the file's demands on providers, and its prices where they are below the usual ones, into
/// `exported`. Demands that `exported` has already come from flags, and win.
void keep_placement(const SdlFile& file, Json& exported);

/// A note at each place in `file` that is different in `leased`.
model::Findings list_changes(const SdlFile& file, JsonView leased);

}  // namespace helio::akash
