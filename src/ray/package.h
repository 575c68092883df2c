#pragma once

#include <memory>
#include <string>

#include "base/text.h"
#include "os/files.h"

namespace helio::ray {

/// Ray's dashboard refuses larger uploads.
inline constexpr size_t kMaxPackageBytes = size_t{100} << 20U;

/// Code to upload. Its name is the one that Ray's own client would give it, so the two share uploads.
struct Package {
  std::string name;
  os::Path file;
  std::shared_ptr<os::TemporaryFolder> folder = {};  ///< Holds the file, if we made that.
  Strings large_files = {};  ///< The largest of those that Ray's own client would warn of, with their sizes.

  [[nodiscard]] std::string uri() const { return "gcs://" + name; }
};

struct PackageOptions {
  Strings excludes = {};  ///< Gitignore patterns, besides those of each folder's .rayignore.
  bool use_gitignore = true;
  bool under_own_name = false;  ///< For a module; a working directory has its contents at the root.
};

/// Zips a folder or a lone file. Throws Error, which names the largest files if the result is too large.
Package zip_package(const os::Path& path, const PackageOptions& options);

/// The most that `zip_package` could make of it. It reads no file, but throws Error if one could not be.
uintmax_t most_zipped_bytes(const os::Path& path, const PackageOptions& options);

/// A wheel or a zip, as it is.
Package file_package(const os::Path& path);

}  // namespace helio::ray
