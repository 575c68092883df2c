#pragma once

#include "history/open_run.h"
#include "ray/dashboard_client.h"

namespace helio::history {

inline constexpr const char* kIndexPage = "index.html";

/// Stores the page, script and styles of Ray's dashboard, so that it can be replayed once the cluster is
/// gone.
class PageCopier {
 public:
  /// Does nothing if the run has them already. Throws Error.
  Task<> copy(ray::DashboardClient& dashboard, OpenRun& run);

 private:
  /// By scope and hash of the index page, which names the other files by their content.
  std::map<std::pair<std::string, std::string>, std::vector<StoredPackage>> known_;
};

}  // namespace helio::history
