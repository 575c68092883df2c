#pragma once

#include <memory>
#include <string>

#include "ray/code/files.h"

namespace helio::ray {

/// Ray's dashboard refuses larger uploads.
inline constexpr size_t kMaxPackageBytes = size_t{100} << 20U;

/// Code to upload. Its name is the one that Ray's own client would give it.
struct Package {
  std::string name;
  os::Path file;
  std::shared_ptr<os::TemporaryFolder> folder = {};  ///< Holds the file, if we made that.
  Strings large_files = {};  ///< The largest of those that Ray's own client would warn of, with their sizes.
  std::string summary = {};  ///< One line on what it holds, and what was left out.

  [[nodiscard]] std::string uri() const { return "gcs://" + name; }
};

/// Zips a folder or a lone file. Throws Error, which names the largest files if the result is too large.
Package zip_package(const os::Path& path, const PackageOptions& options);

/// The most that `zip_package` could make of it. It is quick, and throws Error if a file could not be read.
uintmax_t most_zipped_bytes(const os::Path& path, const PackageOptions& options);

/// A wheel or a zip, as it is.
Package file_package(const os::Path& path);

}  // namespace helio::ray
