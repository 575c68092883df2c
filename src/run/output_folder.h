#pragma once

#include <optional>
#include <string>

#include "os/files.h"

namespace helio::run {

struct OutputChoices {
  os::Path folder = {};                        ///< Empty for helio-outputs in the current folder.
  uintmax_t max_bytes = uintmax_t{10} << 30U;  ///< The limit on a download.
  bool are_wanted = true;
};

/// Where one run's output files go. It is made at the first use, and holds nothing else, so no file is ever
/// overwritten. Its functions throw Error.
class OutputFolder {
 public:
  OutputFolder(OutputChoices choices, const std::string& run_name);

  const os::Path& path();
  /// Makes a file at a relative path.
  os::Descriptor create(const std::string& name);
  /// Creates the file that the command prints to after its terminal has closed.
  os::Descriptor create_log() { return create("helio.log"); }
  void count_file(uintmax_t bytes);
  void reset_count();
  [[nodiscard]] bool is_empty() const { return files_ == 0; }
  /// The limit on a download, or the free disk space if that is less.
  [[nodiscard]] uintmax_t room() const;
  [[nodiscard]] bool is_short_of_disk() const { return room() < choices_.max_bytes; }

  /// A sentence that says where the files are. Empty if there are none.
  [[nodiscard]] std::string summary() const;

 private:
  [[nodiscard]] os::Path claim() const;

  OutputChoices choices_;
  std::string run_name_;
  os::Path path_;
  int64_t files_ = 0;
  uintmax_t bytes_ = 0;
};

}  // namespace helio::run
