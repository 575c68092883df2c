#pragma once

#include "run/run.h"
#include "run/target.h"

namespace helio::run {

/// The run loop: starts the cluster, submits and follows the job, fetches its files, cleans up and retries.
/// It handles signals and a closed terminal, and returns the exit code. Throws Error.
Task<int> execute(const Run& run, Target& target);

/// Prints the commands that lead back to a job that is still running.
void say_how_to_come_back(const JobHandle& handle, const os::Console& console);
/// Prints an error unless the job succeeded, and returns the exit code of KubeRay's plugin: 0 or 1.
int report_failure(const std::string& id, const ray::JobInfo& end, const os::Console& console);
/// The last line of a run: where its files are, and how to fetch any that are still on the cluster.
void report_outputs(const Outputs& outputs, const Target& target, const std::string& job_id);

}  // namespace helio::run
