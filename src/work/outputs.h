#pragma once

#include "ray/dashboard.h"
#include "work/console.h"
#include "work/output_folder.h"

namespace helio::work {

/// How far a job's output files have come back.
struct Retrieval {
  enum class Outcome : uint8_t {
    kComplete,    ///< Also if there are none.
    kIncomplete,  ///< Some are still on the cluster, or may be.
    kLost,        ///< With the node that had them.
  };

  Outcome outcome = Outcome::kIncomplete;
  std::string trouble = "The output files were not fetched";  ///< A sentence, unless it is complete.
  uintmax_t needed_bytes = 0;  ///< For all of the files, if they were too large.

  static Retrieval lost(std::string_view why);
  /// The command that fetches all files of the job with this `handle`.
  [[nodiscard]] std::string command_to_go_on(const std::string& handle) const;
};

/// Downloads the files that a job created or changed in its working directory. It needs only the dashboard,
/// and throws no Error.
Task<Retrieval> fetch_outputs(ray::Dashboard dashboard, std::string job_id, OutputFolder& folder,
                              const Console& console);

/// The last line of a run: where its files are, and what is wrong. `way_on` is said if some are still on the
/// cluster.
void report_outputs(const Retrieval& retrieval, const OutputFolder& folder, const std::string& way_on,
                    const Console& console);

}  // namespace helio::work
