#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.h"

/// The functions in this file throw an Error that names the file and the cause.
namespace helio::os {

using Path = std::filesystem::path;

inline constexpr size_t kMaxTextFileBytes = size_t{16} << 20U;

/// These two read text and convert it to UTF-8 from the encoding that it was saved in.
std::string read_file(const Path& path);
std::string read_standard_input();
/// Passes a file of any size to `consume`, chunk by chunk.
void read_in_pieces(const Path& path, const std::function<void(std::string_view)>& consume);

struct FilePart {
  std::string bytes;
  uint64_t file_size = 0;
};

/// Reads up to `most` bytes from `offset`. Returns nothing if there is no such regular file.
std::optional<FilePart> read_part(const Path& path, uint64_t offset, size_t most);

/// Writes a file that only its owner can read.
void write_private_file(const Path& path, std::string_view content);

/// Like `write_private_file`, but the file is whole and on the disk when this returns, or else as it was.
void write_durably(const Path& path, std::string_view content);

/// Atomically replaces the content of an existing file. Its permissions and symbolic links to it are kept.
void replace_file(const Path& path, std::string_view content);

/// Creates or truncates a file, and creates its parent folders. Does not write through a symbolic link.
Descriptor create_file(const Path& path, mode_t mode = 0600);

/// Writes all of `text` to an open descriptor.
void write_all(int fd, std::string_view text);
/// `write_all` calls `handler` if stdout's reader is gone, and retries the write if it returns true.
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

/// Locks `path` exclusively until the returned descriptor is closed. It is empty if the lock is already held.
Descriptor try_lock(const Path& path);

/// The text for the present `errno`.
std::string last_system_error();

}  // namespace helio::os
