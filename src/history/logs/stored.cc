#include "history/logs/stored.h"

#include <fmt/format.h>

#include "history/copy/log_kinds.h"

namespace helio::history {

Task<> add_logs(Catalog& catalog, std::string run_folder, std::string node, std::vector<StoredLog>& logs) {
  const std::string below = node.empty() ? "" : to_segment(node) + "/";
  const std::string folder = run_folder + kLogsFolder;
  const std::vector<store::Entry> entries = co_await catalog.files().list(folder + below);
  for (auto& [key, segments] : logs_in(entries)) {
    const Strings names = split(below + key, '/');
    if (names.size() == 2)
      logs.push_back({from_segment(names[0]), from_segment(names[1]),
                      fmt::format("{}{}{}", folder, below, key), std::move(segments)});
  }
}

Strings folders_of(const Record& run) {
  Strings folders = {run.folder()};
  for (const std::string& cluster : run.clusters) folders.push_back(runs_folder(run.scope) + cluster + "/");
  return folders;
}

Task<std::vector<StoredLog>> logs_of(Catalog& catalog, const Record& run, std::string node) {
  std::vector<StoredLog> logs;
  for (const std::string& folder : folders_of(run)) co_await add_logs(catalog, folder, node, logs);
  co_return logs;
}

bool is_output_of(const Record& run, const std::string& file) {
  if (kind_of(file) != LogKind::kWorker) return file.starts_with("container");
  return run.ray_job_id.empty() || is_one_of(job_of(file), {"", run.ray_job_id});
}

}  // namespace helio::history
