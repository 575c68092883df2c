#pragma once

#include "console/logs/line_index.h"
#include "console/views/views.h"

namespace helio::console {

struct LogEntry {
  enum class Group : uint8_t { kOutput, kWorkers, kRay };

  std::string id;
  std::string node;  ///< Empty for the job's own output.
  std::string name;
  Group group;
  LogText text = {};  ///< Has no `files` unless the listing has found the text as well.
};

/// The logs of a run, or of an object's running Pods. Calls throw Error.
class Shelf {
 public:
  virtual ~Shelf() = default;

  virtual Task<std::vector<LogEntry>> list() = 0;
  virtual Task<LogText> open(std::string id) = 0;
};

std::unique_ptr<Shelf> recorded_logs(FoundRun run);
/// For a cluster that has no recorder. It reads with the viewer's own credentials.
std::unique_ptr<Shelf> live_logs(Call& call, Json object);

/// A catalog's files, for as long as a text needs them.
std::shared_ptr<store::Source> files_of(const std::shared_ptr<history::Catalog>& catalog);

}  // namespace helio::console
