#pragma once

#include "cli/flags/flags.h"
#include "run/output_folder.h"

namespace helio::cli {

/// The flags that say where a job's output files go.
class OutputFlags {
 public:
  /// `folder_flag` has the names of the flag for the folder.
  void declare(Flags& flags, const char* folder_flag = "--outputs");
  /// Like `declare`, and adds --no-outputs, for a verb that runs the job.
  void declare_optional(Flags& flags);
  /// Throws UsageError, so call it before anything starts.
  [[nodiscard]] run::OutputChoices choices() const;
  /// For a cluster whose files go with it: only the disk limits the download, unless a flag does.
  [[nodiscard]] run::OutputChoices choices_for_lease() const;

 private:
  std::string folder_;
  std::string max_size_;
  bool is_declined_ = false;
};

}  // namespace helio::cli
