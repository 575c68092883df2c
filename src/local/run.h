#pragma once

#include <optional>
#include <string>

#include "local/job_run.h"
#include "work/output_folder.h"
#include "work/service.h"

namespace helio::local {

/// All that one `helio run` does, checked and packed.
struct Run {
  Workload workload;
  std::optional<work::PreparedJob> job = {};  ///< Without one, the cluster is kept up.
  std::optional<work::PreparedService> service = {};
  int64_t retries = 0;
  std::optional<Duration> deadline = {};
  std::string ray_program = {};  ///< As the user named it, if at all.
  work::OutputChoices outputs = {};
};

/// Runs until the job ends or a signal arrives, and returns the exit code. Throws Error.
Task<int> run_locally(const Run& run, const StringMap& environment, const work::Console& console);

}  // namespace helio::local
