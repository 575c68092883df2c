#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "os/descriptor.h"

/// All of these throw an Error that names the file and the cause.
namespace helio::os {

using Path = std::filesystem::path;

inline constexpr size_t kMaxTextFileBytes = size_t{16} << 20U;

/// These two are for text, which they give as UTF-8 however it was saved.
std::string read_file(const Path& path);
std::string read_standard_input();
/// For files of any size.
void read_in_pieces(const Path& path, const std::function<void(std::string_view)>& consume);

/// Readable by its owner alone.
void write_private_file(const Path& path, std::string_view content);

/// Gives an existing file this content, or leaves it as it was. It keeps its permissions, and links to it
/// stay.
void replace_file(const Path& path, std::string_view content);

/// Empties or makes the file, and the folders above it. It does not write through a symbolic link.
Descriptor create_file(const Path& path, mode_t mode = 0600);

/// Writes all of `text` to an open descriptor.
void write_all(int fd, std::string_view text);
/// `write_all` calls it if the reader of standard output has gone, and tries again if it returns true.
void on_closed_output(std::function<bool()> handler);

/// A new folder that only its owner can enter, removed with this object unless it is kept.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const Path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  void keep() { kept_ = true; }

 private:
  Path path_;
  bool kept_ = false;
};

/// An exclusive lock on `path` that lasts as long as the result, which is empty if another process has it.
Descriptor try_lock(const Path& path);

/// The text for the present `errno`.
std::string last_system_error();

}  // namespace helio::os
