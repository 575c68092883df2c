#pragma once

#include <vector>

#include "base/text.h"
#include "os/files.h"

namespace helio::ray {

/// Jobs' output files come back to a folder of this name, or to one that holds the mark. Neither is uploaded.
inline constexpr std::string_view kOutputsFolder = "helio-outputs";
inline constexpr std::string_view kOutputsMark = ".helio-outputs";

struct PackageOptions {
  Strings excludes = {};  ///< Gitignore patterns, besides those of each folder's .rayignore.
  bool use_gitignore = true;
  bool under_own_name = false;  ///< For a module; a working directory has its contents at the root.
};

/// What is uploaded of a folder or a lone file, and what is not.
struct CodeFiles {
  struct Entry {
    os::Path path;
    std::string name;  ///< From the root, which is ".".
    bool is_folder = false;
    uintmax_t size = 0;
  };

  std::vector<Entry> entries;
  Strings secrets = {};  ///< Left out, like those below. A folder's name ends in a slash.
  Strings ignored = {};

  /// Follows symbolic links. Throws Error or filesystem_error.
  static CodeFiles in(const os::Path& path, const PackageOptions& options);
  /// One line, such as "2 files, 1.2 KiB; left out: .env (secret), data/ (ignored)".
  [[nodiscard]] std::string summary() const;
};

}  // namespace helio::ray
