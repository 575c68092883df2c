#pragma once

#include <vector>

#include "base/text.h"
#include "os/files.h"

namespace helio::ray {

/// Job outputs are downloaded to a folder with this name or this marker file, which is never uploaded.
inline constexpr std::string_view kOutputsFolder = "helio-outputs";
inline constexpr std::string_view kOutputsMark = ".helio-outputs";

struct PackageOptions {
  Strings excludes = {};  ///< Gitignore patterns, in addition to each folder's .rayignore.
  bool use_gitignore = true;
  bool under_own_name = false;  ///< Keep the folder as the zip's top level, as a module needs.
};

/// Which files of a folder (or a single file) are uploaded, and which are left out.
struct CodeFiles {
  struct Entry {
    os::Path path;
    std::string name;  ///< Relative to the root, which is ".".
    bool is_folder = false;
    uintmax_t size = 0;
  };

  std::vector<Entry> entries;
  Strings secrets = {};  ///< Left out, as are the `ignored`. Folder names end in a slash.
  Strings ignored = {};

  /// Follows symbolic links. Throws Error or filesystem_error.
  static CodeFiles in(const os::Path& path, const PackageOptions& options);
  /// One line, such as "2 files, 1.2 KiB; left out: .env (secret), data/ (ignored)".
  [[nodiscard]] std::string summary() const;
};

}  // namespace helio::ray
