#pragma once

#include <vector>

#include "model/service/service.h"
#include "os/console.h"
#include "ray/dashboard_client.h"

namespace helio::run {

/// A Serve configuration that is ready to be sent: it names no local file.
struct PreparedService {
  Json config;
  std::vector<ray::Package> packages = {};
  /// If set, it is called often, and returns the service anew once its files have changed. Throws Error.
  std::function<std::optional<PreparedService>()> reload = {};

  [[nodiscard]] uint16_t port() const;
};

class DeployFailed : public Error {
 public:
  using Error::Error;
};

/// Deploys the applications, calls `when_serving` once all run, and reports on them until cancelled. Throws
/// Error, or DeployFailed unless the service reloads.
Task<> serve(PreparedService service, ray::DashboardClient& dashboard, const os::Console& console,
             std::function<Task<>()> when_serving);

/// Like `serve`, and gives the applications' addresses at `local_port`.
Task<> serve(PreparedService service, ray::DashboardClient& dashboard, uint16_t local_port,
             const os::Console& console);

/// The paths under which the applications answer.
Strings routes_of(const PreparedService& service);
/// Prints the address of each route under `base`, which is like "http://127.0.0.1:8000".
Task<> print_addresses(std::string base, Strings routes, const os::Console& console);

}  // namespace helio::run
