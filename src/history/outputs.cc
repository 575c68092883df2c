#include "history/outputs.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/size.h"

namespace helio::history {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFiles = 20'000;
constexpr size_t kFilesAtOnce = 8;

bool stays_inside(const os::Path& path) {
  return !path.empty() && path.is_relative() && path.has_filename() &&
         !contains(path.native(), std::string_view("\0", 1)) && std::ranges::count(path, "..") == 0;
}

Task<bool> holds_secret(os::Path file, const Mask& mask) {
  bool is_found = false;
  std::string window;
  const std::function<void(std::string_view)> search = [&](std::string_view piece) {
    window.erase(0, window.size() - std::min(window.size(), Mask::kLongestValue));
    is_found = is_found || mask.finds_long_value(window += piece);
  };
  co_await store::read_in_turns(std::move(file), search);
  co_return is_found;
}

/// Smallest first, so that one large file does not crowd out the rest.
std::vector<StoredOutputs::File> files_in(const os::Path& folder) try {
  std::vector<StoredOutputs::File> files;
  if (folder.empty()) return files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && !entry.is_symlink())
      files.push_back({entry.path().lexically_relative(folder), "", entry.file_size()});
  }
  std::ranges::sort(files, {},
                    [](const StoredOutputs::File& file) { return std::tie(file.bytes, file.path); });
  return files;
} catch (const fs::filesystem_error& error) {
  throw Error("cannot read {}: {}", error.path1().string(), error.code().message());
}

}  // namespace

StoredOutputs StoredOutputs::from(JsonView json) {
  StoredOutputs outputs{{}, json["troubles"].texts()};
  for (const JsonView file : json["files"].items()) {
    const std::string path = from_segment(file["path"].text());
    if (stays_inside(path)) {
      outputs.files.push_back({path, file["key"].text(), size_or_zero(file["bytes"].integer())});
    } else {
      outputs.troubles.push_back(
          fmt::format("Left out {:?}, which would lie outside the folder", abbreviate(path, 200)));
    }
  }
  return outputs;
}

Json StoredOutputs::to_json() const {
  Json json = JsonObject{{"files", JsonArray()}, {"troubles", helio::to_json(troubles)}};
  // A file's name need not be UTF-8, as JSON must be.
  for (const File& file : files)
    array_at(json, {"files"})
        .emplace_back(JsonObject{{"path", replace_all(url_escape(file.path), "%2F", "/")},
                                 {"key", file.key},
                                 {"bytes", file.bytes}});
  return json;
}

Task<> store_outputs(OpenRun& run, os::Path folder, std::string trouble) {
  StoredOutputs outputs;
  if (!trouble.empty()) outputs.troubles.push_back(printable(run.mask->apply(trouble)));
  Strings secretive;
  uint64_t room = run.cap();
  int64_t left_out = 0;
  std::vector<Task<>> puts;
  for (StoredOutputs::File& file : files_in(folder)) {
    if (file.bytes > room || outputs.files.size() == kMaxFiles) {
      ++left_out;
      continue;
    }
    const bool is_secret = co_await holds_secret(folder / file.path, *run.mask);
    if (is_secret || run.mask->finds_long_value(file.path)) {
      secretive.push_back(printable(run.mask->apply(file.path)));
    } else {
      room -= file.bytes;
      file.key = fmt::format("outputs/{}-{}", outputs.files.size() + 1,
                             to_segment(os::Path(file.path).filename().native()));
      puts.push_back(run.archive.store().put_file(run.record.folder() + file.key, folder / file.path));
      outputs.files.push_back(std::move(file));
    }
    if (puts.size() == kFilesAtOnce) co_await os::all(std::exchange(puts, std::vector<Task<>>()));
  }
  co_await os::all(std::move(puts));
  for (const StoredOutputs::File& file : outputs.files) run.record.bytes += file.bytes;
  if (left_out > 0)
    outputs.troubles.push_back(
        fmt::format("The history lacks {}, as it keeps at most {} in {} files for a run",
                    counted(left_out, "output file"), format_bytes(run.cap()), kMaxFiles));
  if (!secretive.empty())
    outputs.troubles.push_back("The history lacks these files, which held a secret value: " +
                               abbreviate(join(secretive, ", "), 300));
  co_await run.put_json(kOutputsFile, outputs.to_json());
}

}  // namespace helio::history
