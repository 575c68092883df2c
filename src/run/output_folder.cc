#include "run/output_folder.h"

#include "base/error.h"
#include "ray/code/files.h"

namespace helio::run {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(OutputChoices choices, const std::string& run_name)
    : choices_(std::move(choices)), run_name_(abbreviate(replace_all(printable(run_name), "/", "-"), 100)) {
  if (run_name_.empty() || run_name_.starts_with('.')) run_name_.insert(0, "run");
}

/// Making a folder fails if it exists, so two runs never take the same one.
os::Path OutputFolder::claim() const {
  const bool is_chosen = !choices_.folder.empty();
  os::Path parent = is_chosen ? choices_.folder : os::Path(ray::kOutputsFolder);
  fs::create_directories(parent);
  if (is_chosen && fs::is_empty(parent) && fs::create_directory(parent / ray::kOutputsMark)) return parent;
  for (int number = 1;; ++number) {
    const os::Path folder = parent / (number == 1 ? run_name_ : fmt::format("{}-{}", run_name_, number));
    if (fs::exists(fs::symlink_status(folder)) || !fs::create_directory(folder)) continue;
    if (is_chosen) fs::create_directory(folder / ray::kOutputsMark);
    return folder;
  }
}

const os::Path& OutputFolder::path() try {
  if (path_.empty()) path_ = claim();
  return path_;
} catch (const fs::filesystem_error& error) {
  throw Error("cannot make {}: {}", error.path1().string(), error.code().message());
}

os::Descriptor OutputFolder::create(const std::string& name) {
  constexpr mode_t kAsUmaskAllows = 0666;
  return os::create_file(path() / name, kAsUmaskAllows);
}

void OutputFolder::count_file(uintmax_t bytes) {
  ++files_;
  bytes_ += bytes;
}

void OutputFolder::reset_count() {
  files_ = 0;
  bytes_ = 0;
}

uintmax_t OutputFolder::room() const {
  std::error_code unknown;
  os::Path nearest =
      fs::absolute(choices_.folder.empty() ? os::Path(ray::kOutputsFolder) : choices_.folder, unknown);
  while (nearest.has_relative_path() && !fs::exists(nearest, unknown)) nearest = nearest.parent_path();
  return std::min(choices_.max_bytes, fs::space(nearest, unknown).available / 10 * 9);
}

std::string OutputFolder::summary() const {
  if (files_ == 0) return "";
  return fmt::format("Saved {} ({}) in {}", counted(files_, "output file"), format_bytes(bytes_),
                     path_.string());
}

}  // namespace helio::run
