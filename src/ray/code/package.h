#pragma once

#include <memory>
#include <string>

#include "ray/code/files.h"

namespace helio::ray {

/// Ray's dashboard refuses larger uploads.
inline constexpr size_t kMaxPackageBytes = size_t{100} << 20U;

/// A code archive to upload. It has the same name that Ray's own client would give it.
struct Package {
  std::string name;
  os::Path file;
  std::shared_ptr<os::TemporaryFolder> folder = {};  ///< Contains `file`, if we created it.
  Strings large_files = {};  ///< The largest files over Ray's warning threshold, with their sizes.
  std::string summary = {};  ///< A one-line summary of what the package holds and what was left out.

  [[nodiscard]] std::string uri() const { return "gcs://" + name; }
};

/// Zips a folder or a lone file. Throws Error, which names the largest files if the result is too large.
Package zip_package(const os::Path& path, const PackageOptions& options);

/// A quick upper bound on the size of what `zip_package` makes. Throws Error if a file is unreadable.
uintmax_t most_zipped_bytes(const os::Path& path, const PackageOptions& options);

/// Makes a package of an existing wheel or zip file, without repacking it.
Package file_package(const os::Path& path);

}  // namespace helio::ray
