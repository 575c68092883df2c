#pragma once

#include "history/catalog.h"
#include "history/logs/segment.h"

/// Finds the logs of a run in the store. These functions throw Error.
namespace helio::history {

struct StoredLog {
  std::string node;
  std::string file;
  std::string folder;
  Segments segments;
};

/// Appends the logs in one run's folder, or only those of `node`.
Task<> add_logs(Catalog& catalog, std::string run_folder, std::string node, std::vector<StoredLog>& logs);

/// The run's own folder, and those of its clusters.
Strings folders_of(const Record& run);
/// The logs in all of those folders. An empty `node` means every node.
Task<std::vector<StoredLog>> logs_of(Catalog& catalog, const Record& run, std::string node);

/// Whether the log has what the job's tasks and actors printed, or what a container printed as it crashed.
bool is_output_of(const Record& run, const std::string& file);

}  // namespace helio::history
