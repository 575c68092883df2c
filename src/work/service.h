#pragma once

#include <vector>

#include "model/service/service.h"
#include "ray/dashboard_client.h"
#include "work/console.h"

namespace helio::work {

/// A Serve configuration that is ready to be sent: it names no local file.
struct PreparedService {
  Json config;
  std::vector<ray::Package> packages = {};

  [[nodiscard]] uint16_t port() const;
};

class DeployFailed : public Error {
 public:
  using Error::Error;
};

/// Nothing if it has a problem. Relative paths start at `folder`.
std::optional<PreparedService> prepare_service(const model::ServiceSpec& spec, const os::Path& folder,
                                               const StringMap& environment, Problems& problems);

/// Deploys the applications, gives their addresses at `local_port` once all run, and reports on them until
/// cancelled. Throws DeployFailed, or Error.
Task<> serve(const PreparedService& service, ray::DashboardClient& dashboard, uint16_t local_port,
             const Console& console);

}  // namespace helio::work
