#pragma once

#include <optional>
#include <vector>

#include "kube/client.h"
#include "work/job.h"
#include "work/output_folder.h"
#include "work/service.h"

namespace helio::remote {

/// All that one `helio run --on kubernetes` does, checked and packed.
struct Run {
  Json object;                  ///< A RayJob if there is a job, and else a RayCluster.
  std::vector<Json> resources;  ///< What its Pods may need.
  std::optional<work::PreparedJob> job;
  std::optional<work::PreparedService> service;
  int64_t retries = 0;
  work::OutputChoices outputs;
};

/// Runs until the job ends or a signal arrives, deletes what it created, and returns the exit code. A job
/// outlives a closed terminal, and its RayJob is left to the operator if it may still run or has files to
/// fetch.
Task<int> run_on_kubernetes(kube::Client& client, const Run& run, const StringMap& environment,
                            const work::Console& console);

}  // namespace helio::remote
