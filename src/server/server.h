#pragma once

#include <string>

#include "kube/auth/access.h"
#include "os/task.h"

namespace helio::server {

struct Settings {
  std::string grpc_address = ":8887";
  std::string http_address = ":8888";
  Duration call_timeout = 60s;
  bool serves_v2 = true;
  bool allows_anonymous = false;
  std::string allowed_origin;
  std::string swagger_folder;
  std::string certificate_file;  ///< Without one, there is no TLS.
  std::string key_file;
  kube::Access access;
};

/// Serves until SIGTERM or SIGINT. Throws Error if it cannot start.
Task<> run_server(Settings settings);

}  // namespace helio::server
