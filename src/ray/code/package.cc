#include "ray/code/package.h"

#include <algorithm>
#include <memory>

#include <minizip/zip.h>

#include "base/encoding.h"
#include "base/error.h"

namespace helio::ray {
namespace {

namespace fs = std::filesystem;

using Entry = CodeFiles::Entry;

std::string package_name(std::string_view hash) { return fmt::format("_ray_pkg_{}.zip", to_hex(hash)); }

Strings largest_of(std::vector<Entry> entries, uintmax_t least_bytes) {
  constexpr size_t kNamed = 5;
  std::ranges::stable_sort(entries, std::greater(), &Entry::size);
  Strings largest;
  for (const Entry& entry : entries) {
    if (largest.size() == kNamed || entry.size < least_bytes) break;
    largest.push_back(
        fmt::format("{} ({:.1f} MiB)", entry.name, static_cast<double>(entry.size) / (1U << 20U)));
  }
  return largest;
}

[[noreturn]] void fail_as_too_large(const os::Path& root, const std::vector<Entry>& entries) {
  throw Error(
      "{} is over Ray's limit of {} MiB; list what the job does not need in .rayignore. The largest are {}",
      root.string(), kMaxPackageBytes >> 20U, join(largest_of(entries, 1), ", "));
}

class ZipWriter {
 public:
  explicit ZipWriter(os::Path file)
      : file_(std::move(file)), zip_(zipOpen64(file_.c_str(), APPEND_STATUS_CREATE), close) {
    check(zip_ ? ZIP_OK : ZIP_ERRNO);
  }

  /// Calls `after_piece` with each piece of the content.
  template <class AfterPiece>
  void add(const Entry& entry, const std::string& name, const AfterPiece& after_piece) {
    constexpr uLong kMadeOnUnix = 3U << 8U;
    constexpr uLong kNamesAreUtf8 = 1U << 11U;
    constexpr int kMemoryLevel = 8;
    zip_fileinfo info{};
    info.tmz_date = {.tm_sec = 0, .tm_min = 0, .tm_hour = 0, .tm_mday = 1, .tm_mon = 0, .tm_year = 1980};
    info.external_fa =
        (static_cast<uLong>(fs::status(entry.path).permissions()) | (entry.is_folder ? 0040000U : 0100000U))
        << 16U;
    check(zipOpenNewFileInZip4_64(zip_.get(), (entry.is_folder ? name + "/" : name).c_str(), &info, nullptr,
                                  0, nullptr, 0, nullptr, Z_DEFLATED, Z_BEST_SPEED, 0, -MAX_WBITS,
                                  kMemoryLevel, Z_DEFAULT_STRATEGY, nullptr, 0, kMadeOnUnix, kNamesAreUtf8,
                                  entry.size > UINT32_MAX ? 1 : 0));
    if (!entry.is_folder) {
      os::read_in_pieces(entry.path, [&](std::string_view piece) {
        check(zipWriteInFileInZip(zip_.get(), piece.data(), static_cast<unsigned>(piece.size())));
        after_piece(piece);
      });
    }
    check(zipCloseFileInZip(zip_.get()));
  }

  void finish() { check(close(zip_.release())); }

 private:
  static int close(zipFile zip) { return zipClose(zip, nullptr); }

  void check(int result) const {
    if (result != ZIP_OK) throw Error("cannot write {}: {}", file_.string(), os::last_system_error());
  }

  os::Path file_;
  std::unique_ptr<void, int (*)(zipFile)> zip_;
};

/// Returns the hash that Ray's client names a package by.
std::string write_zip(const os::Path& file, const os::Path& root, const std::vector<Entry>& entries,
                      const std::string& prefix) {
  const auto check_size = [&] {
    if (fs::file_size(file) > kMaxPackageBytes) fail_as_too_large(root, entries);
  };
  ZipWriter zip(file);
  std::string hash(8, '0');
  uintmax_t bytes_read = 0;
  for (const Entry& entry : entries) {
    Sha1 sha;
    sha.add(entry.name);
    const auto after_piece = [&](std::string_view piece) {
      sha.add(piece);
      bytes_read += piece.size();
      if (bytes_read > kMaxPackageBytes) check_size();
    };
    const bool is_modules_root = entry.name == "." && !prefix.empty();
    if (!entry.is_folder || fs::is_empty(entry.path))
      zip.add(entry, is_modules_root ? prefix.substr(0, prefix.size() - 1) : prefix + entry.name,
              after_piece);
    std::ranges::transform(hash, sha.digest(), hash.begin(), std::bit_xor<>());
  }
  zip.finish();
  check_size();
  return hash;
}

Error unreadable(const fs::filesystem_error& error) {
  return {"cannot read {}: {}", error.path1().string(), error.code().message()};
}

}  // namespace

Package zip_package(const os::Path& path, const PackageOptions& options) try {
  const CodeFiles code = CodeFiles::in(path, options);
  const std::vector<Entry>& entries = code.entries;
  const os::Path own_name = (fs::absolute(path) / "").lexically_normal().parent_path().filename();
  const auto folder = std::make_shared<os::TemporaryFolder>();
  const os::Path file = folder->path() / "package.zip";
  const std::string hash = write_zip(
      file, path, entries, fs::is_directory(path) && options.under_own_name ? own_name.string() + "/" : "");
  constexpr uintmax_t kLargeFileBytes = uintmax_t{10} << 20U;
  return {package_name(hash), file, folder, largest_of(entries, kLargeFileBytes),
          fmt::format("{}: {}", own_name.string(), code.summary())};
} catch (const fs::filesystem_error& error) {
  throw unreadable(error);
}

uintmax_t most_zipped_bytes(const os::Path& path, const PackageOptions& options) try {
  // Each entry has two headers with its name, and perhaps a module prefix. Deflate adds far less than 1%.
  constexpr uintmax_t kHeaderBytes = 400;
  uintmax_t total = 0;
  for (const CodeFiles code = CodeFiles::in(path, options); const Entry& entry : code.entries) {
    if (::access(entry.path.c_str(), R_OK) != 0)
      throw Error("cannot read {}: {}", entry.path.string(), os::last_system_error());
    total += entry.size + (entry.size / 100) + (2 * (kHeaderBytes + entry.name.size()));
  }
  return total;
} catch (const fs::filesystem_error& error) {
  throw unreadable(error);
}

Package file_package(const os::Path& path) {
  if (fs::file_size(path) > kMaxPackageBytes) {
    throw Error("{} is over Ray's limit of {} MiB", path.string(), kMaxPackageBytes >> 20U);
  }
  Package package{
      .name = path.filename(),
      .file = path,
      .summary = fmt::format("{}: {}", path.filename().string(), format_bytes(fs::file_size(path)))};
  if (path.extension() == ".whl") return package;
  Sha1 sha;
  os::read_in_pieces(path, [&](std::string_view piece) { sha.add(piece); });
  package.name = package_name(sha.digest());
  return package;
}

}  // namespace helio::ray
