#include "run/local/outputs.h"

#include <sys/stat.h>

#include <algorithm>
#include <vector>

#include "base/error.h"

namespace helio::run::local {
namespace {

namespace fs = std::filesystem;

/// default_worker.py puts a file with this ending beside a working directory before any code runs in it.
constexpr const char* kFirstUse = ".first-use";

/// Returns the ctime. Unlike the mtime, copying a file cannot set it back.
std::pair<int64_t, int64_t> change_time(const os::Path& path) {
  struct stat info{};
  if (::lstat(path.c_str(), &info) != 0)
    throw Error("cannot read {}: {}", path.string(), os::last_system_error());
#ifdef __APPLE__
  return {info.st_ctimespec.tv_sec, info.st_ctimespec.tv_nsec};
#else
  return {info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
#endif
}

std::vector<os::Path> children_of(const os::Path& folder) {
  std::error_code is_absent;
  std::vector<os::Path> children{fs::directory_iterator(folder, is_absent), fs::directory_iterator()};
  std::ranges::sort(children);
  return children;
}

std::vector<os::Path> changed_files(const os::Path& root, const os::Path& first_use) {
  const auto began = change_time(first_use);
  std::vector<os::Path> files;
  for (auto entry = fs::recursive_directory_iterator(root); entry != fs::end(entry); ++entry) {
    if (entry->is_symlink()) continue;
    const os::Path& path = entry->path();
    if (entry->is_directory() && (path.filename() == "__pycache__" || fs::exists(path / "pyvenv.cfg")))
      entry.disable_recursion_pending();
    if (entry->is_regular_file() && change_time(path) >= began)
      files.push_back(path.lexically_relative(root));
  }
  return files;
}

void move_file(const os::Path& from, const os::Path& to) {
  fs::create_directories(to.parent_path());
  std::error_code is_on_another_disk;
  fs::rename(from, to, is_on_another_disk);
  if (is_on_another_disk) fs::copy_file(from, to);
}

}  // namespace

void move_outputs(const os::Path& session, OutputFolder& folder) try {
  int number = 0;
  // The head's folder sorts first, so its files keep their names.
  for (const os::Path& node : children_of(session)) {
    for (const os::Path& mark : children_of(node / "working_dir_files")) {
      const os::Path root = os::Path(mark).replace_extension();
      if (mark.extension() != kFirstUse || !fs::exists(root)) continue;
      for (const os::Path& name : changed_files(root, mark)) {
        const uintmax_t size = fs::file_size(root / name);
        const bool is_taken = fs::exists(folder.path() / name);
        move_file(root / name, folder.path() / (is_taken ? fmt::format("worker-{}", number) : "") / name);
        folder.count_file(size);
      }
      ++number;
    }
  }
} catch (const fs::filesystem_error& error) {
  throw Error("{}: {}", error.path1().string(), error.code().message());
}

}  // namespace helio::run::local
