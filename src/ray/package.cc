#include "ray/package.h"

#include <algorithm>
#include <memory>

#include <minizip/zip.h>

#include "base/encoding.h"
#include "base/error.h"
#include "ray/ignore_rules.h"

namespace helio::ray {
namespace {

namespace fs = std::filesystem;

struct Entry {
  os::Path path;
  std::string name;  ///< From the root, which is ".".
  bool is_folder = false;
  uintmax_t size = 0;
};

/// Finds what is kept of a folder. Symbolic links are followed.
class Walker {
 public:
  explicit Walker(const PackageOptions& options) : options_(options) {
    scopes_.push_back({IgnoreRules(options.excludes), 0});
  }

  std::vector<Entry> walk(const os::Path& root) && {
    visit(root);
    return std::move(entries_);
  }

 private:
  struct Scope {
    IgnoreRules rules;
    size_t depth;  ///< Of the folder that the rules are relative to.
  };

  [[nodiscard]] bool is_excluded() const {
    return !names_.empty() && std::ranges::any_of(scopes_, [&](const Scope& scope) {
      // Ray drops a folder whose own ignore file matches ".", even if the file goes on to make exceptions.
      if (scope.depth == names_.size()) return scope.rules.excludes({"."}) && !scope.rules.has_exceptions();
      return scope.rules.excludes({names_.begin() + static_cast<ptrdiff_t>(scope.depth), names_.end()});
    });
  }

  void read_ignore_file(const os::Path& file) {
    std::error_code unreadable;
    if (fs::is_regular_file(file, unreadable)) {
      scopes_.push_back({IgnoreRules::from_text(os::read_file(file)), names_.size()});
    }
  }

  void visit(const os::Path& path) {
    const auto outer_scopes = std::ssize(scopes_);
    std::error_code dangling;
    const fs::file_status status = fs::status(path, dangling);
    if (fs::is_directory(status)) {
      if (options_.use_gitignore) read_ignore_file(path / ".gitignore");
      read_ignore_file(path / ".rayignore");
    }
    if ((fs::is_directory(status) || fs::is_regular_file(status)) && !is_excluded()) {
      const bool is_folder = fs::is_directory(status);
      entries_.push_back(
          {path, names_.empty() ? "." : join(names_, "/"), is_folder, is_folder ? 0 : fs::file_size(path)});
      if (is_folder) visit_children(path);
    }
    scopes_.erase(scopes_.begin() + outer_scopes, scopes_.end());
  }

  void visit_children(const os::Path& folder) {
    const os::Path real = fs::canonical(folder);
    if (std::ranges::find(above_, real) != above_.end()) {
      throw Error("{} links back to a folder above it; list it in .rayignore", folder.string());
    }
    above_.push_back(real);
    std::vector<os::Path> children{fs::directory_iterator(folder), fs::directory_iterator()};
    std::ranges::sort(children);
    for (const os::Path& child : children) {
      names_.push_back(child.filename());
      visit(child);
      names_.pop_back();
    }
    above_.pop_back();
  }

  const PackageOptions& options_;
  std::vector<Scope> scopes_;
  Strings names_;
  std::vector<os::Path> above_;
  std::vector<Entry> entries_;
};

std::string package_name(std::string_view hash) { return fmt::format("_ray_pkg_{}.zip", to_hex(hash)); }

std::string hash_of(const std::vector<Entry>& entries) {
  std::string hash(8, '0');
  for (const Entry& entry : entries) {
    Sha1 sha;
    sha.add(entry.name);
    if (!entry.is_folder) os::read_in_pieces(entry.path, [&](std::string_view piece) { sha.add(piece); });
    std::ranges::transform(hash, sha.digest(), hash.begin(), std::bit_xor<>());
  }
  return hash;
}

[[noreturn]] void fail_as_too_large(const os::Path& root, std::vector<Entry> entries) {
  constexpr size_t kNamed = 5;
  std::ranges::stable_sort(entries, std::greater(), &Entry::size);
  Strings largest;
  for (const Entry& entry : entries) {
    if (largest.size() == kNamed || entry.size == 0) break;
    largest.push_back(
        fmt::format("{} ({:.1f} MiB)", entry.name, static_cast<double>(entry.size) / (1U << 20U)));
  }
  throw Error(
      "{} is over Ray's limit of {} MiB; list what the job does not need in .rayignore. The largest are {}",
      root.string(), kMaxPackageBytes >> 20U, join(largest, ", "));
}

class ZipWriter {
 public:
  explicit ZipWriter(os::Path file)
      : file_(std::move(file)), zip_(zipOpen64(file_.c_str(), APPEND_STATUS_CREATE), close) {
    check(zip_ ? ZIP_OK : ZIP_ERRNO);
  }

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
        after_piece();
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

std::string read_whole(const os::Path& file) {
  std::string content;
  os::read_in_pieces(file, [&](std::string_view piece) { content += piece; });
  return content;
}

std::string zip_of(const os::Path& root, const std::vector<Entry>& entries, const std::string& prefix) {
  const os::TemporaryFolder folder;
  const os::Path file = folder.path() / "package.zip";
  const auto check_size = [&] {
    if (fs::file_size(file) > kMaxPackageBytes) fail_as_too_large(root, entries);
  };
  ZipWriter zip(file);
  for (const Entry& entry : entries) {
    if (!entry.is_folder || (entry.name != "." && fs::is_empty(entry.path)))
      zip.add(entry, prefix + entry.name, check_size);
  }
  zip.finish();
  check_size();
  return read_whole(file);
}

}  // namespace

Package zip_package(const os::Path& path, const PackageOptions& options) try {
  const bool is_folder = fs::is_directory(path);
  const std::vector<Entry> entries =
      is_folder ? Walker(options).walk(path)
                : std::vector<Entry>{{path, path.filename(), false, fs::file_size(path)}};
  const os::Path own_name = (fs::absolute(path) / "").lexically_normal().parent_path().filename();
  std::string content =
      zip_of(path, entries, is_folder && options.under_own_name ? own_name.string() + "/" : "");
  return {package_name(hash_of(entries)), std::move(content)};
} catch (const fs::filesystem_error& error) {
  throw Error("cannot read {}: {}", error.path1().string(), error.code().message());
}

Package file_package(const os::Path& path) {
  if (fs::file_size(path) > kMaxPackageBytes) {
    throw Error("{} is over Ray's limit of {} MiB", path.string(), kMaxPackageBytes >> 20U);
  }
  std::string content = read_whole(path);
  std::string name =
      path.extension() == ".whl" ? path.filename().string() : package_name(Sha1().add(content).digest());
  return {std::move(name), std::move(content)};
}

}  // namespace helio::ray
