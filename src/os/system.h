#pragma once

#include <optional>
#include <string>

#include "base/text.h"
#include "os/files.h"

namespace helio::os {

StringMap environment();

/// Where a shell with this PATH would find `name`.
std::optional<Path> find_program(const std::string& name, std::string_view search_path);

std::string host_name();

/// Raises the limit on open files as far as allowed. The usual 1,024 is too few for a server.
void raise_descriptor_limit();

/// Returns cryptographically secure random bytes.
std::string random_bytes(size_t count);
/// In [0, 1), for jitter.
double random_fraction();

}  // namespace helio::os
