#pragma once

#include <vector>

#include "local/cluster.h"
#include "ray/package.h"

namespace helio::local {

/// A Serve configuration that is ready to be sent: it names no local file.
struct PreparedService {
  Json config;
  std::vector<ray::Package> packages;
};

/// Deploys the applications, says where they are once all run, and reports on them until cancelled.
/// Throws Error if one cannot be deployed.
Task<> serve(const PreparedService& service, Cluster& cluster, const Console& console);

}  // namespace helio::local
