#pragma once

#include "base/json.h"
#include "os/files.h"

namespace helio::console {

/// Unpacks an upload as it arrives: a line of JSON whose `files` give each one's `path` and `bytes`, and then
/// their contents. Calls throw Error.
class UploadReader {
 public:
  explicit UploadReader(os::Path folder) : folder_(std::move(folder)) {}

  void take(std::string_view piece);
  /// Returns the line of JSON.
  Json finish();

 private:
  void read_list();
  /// Creates files until one needs bytes.
  void open_next();

  os::Path folder_;
  std::string line_;
  Json request_;
  size_t next_ = 0;
  uint64_t bytes_left_ = 0;
  os::Descriptor file_;
};

}  // namespace helio::console
