#pragma once

#include "remote/exec/command.h"

/// Copies a file or a folder to or from a container, which needs only Python. As with `cp -r`, a target that
/// is a folder gets the source inside it. Links to files are copied as files. These functions throw Error.
namespace helio::remote {

struct Copied {
  std::string target;
  int64_t files = 0;
  uintmax_t bytes = 0;
  Strings skipped = {};  ///< Links to folders, broken links, devices and sockets.
};

Task<Copied> copy_to(kube::Client& client, Container container, os::Path source, std::string target,
                     const os::Console& console);
Task<Copied> copy_from(kube::Client& client, Container container, std::string source, os::Path target,
                       const os::Console& console);

}  // namespace helio::remote
