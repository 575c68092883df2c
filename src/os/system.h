#pragma once

#include <optional>
#include <string>

#include "base/text.h"
#include "os/files.h"

namespace helio::os {

/// Read once, by `main`, and passed on from there.
StringMap environment();

/// Where a shell with this PATH would find `name`.
std::optional<Path> find_program(const std::string& name, std::string_view search_path);

std::string host_name();

/// Fit for secrets.
std::string random_bytes(size_t count);
/// In [0, 1), for jitter.
double random_fraction();

}  // namespace helio::os
